import { Component, type ReactNode } from 'react';
import { toProblem } from '@domain/problem';
import type { Problem } from '@protocol/problem';

interface BoundaryProps {
  fallback: (problem: Problem, retry: () => void) => ReactNode;
  children: ReactNode;
}

/** Keeps a part that fails to draw from taking the rest of the window with it. */
export class Boundary extends Component<BoundaryProps, { problem?: Problem }> {
  override state: { problem?: Problem } = {};

  static getDerivedStateFromError(error: unknown): { problem: Problem } {
    return { problem: toProblem(error) };
  }

  override render(): ReactNode {
    const { problem } = this.state;
    return problem
      ? this.props.fallback(problem, () => this.setState({ problem: undefined }))
      : this.props.children;
  }
}
