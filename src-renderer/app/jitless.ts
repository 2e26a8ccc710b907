import { z } from 'zod';

// The page's CSP forbids the generated code that zod would otherwise try. This must load before any schema.
z.config({ jitless: true });
