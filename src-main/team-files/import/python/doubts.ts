// Follows which values depend on a condition that the source does not decide.
import type { Dict, Site, Value } from './values';

export class Doubts {
  private readonly open: Site[] = [];
  private touched?: Site;
  /** By a list, or by a dictionary and its key. */
  private readonly marks = new WeakMap<object, Map<string, Site | undefined>>();

  /** Does work that only happens if the condition holds. */
  under<T>(condition: Site, work: () => T): T {
    this.open.push(condition);
    const result = work();
    this.open.pop();
    return result;
  }

  /** Gives the work's result, with a condition on which something that it read depends. */
  during<T>(work: () => T): [T, Site | undefined] {
    const before = this.touched;
    this.touched = undefined;
    const found: [T, Site | undefined] = [work(), this.touched];
    this.touched = before;
    return found;
  }

  /** Under a condition, it is no longer in doubt. */
  touch(condition: Site | undefined): void {
    if (condition && !this.open.includes(condition)) this.touched ??= condition;
  }

  /** Notes that the holder was changed here. A list stays in doubt. */
  wrote(holder: Dict | Value[], key = ''): void {
    const marks = this.marks.get(holder) ?? new Map<string, Site | undefined>();
    const earlier = Array.isArray(holder) ? marks.get(key) : undefined;
    this.marks.set(holder, marks.set(key, earlier ?? this.touched ?? this.open.at(-1)));
  }

  read(holder: Dict | Value[], key = ''): void {
    this.touch(this.marks.get(holder)?.get(key));
  }

  get(holder: Dict | undefined, key: string): Value | undefined {
    const value = holder?.get(key);
    if (holder) this.read(holder, key);
    if (Array.isArray(value)) this.read(value);
    return value;
  }
}
