import { type ComponentProps, type ReactElement, Suspense, lazy } from 'react';
import { Loading } from '../states';

const Editor = lazy(async () => ({ default: (await import('./editor')).Editor }));

export function LazyEditor(props: ComponentProps<typeof Editor>): ReactElement {
  return (
    <Suspense fallback={<Loading />}>
      <Editor {...props} />
    </Suspense>
  );
}
