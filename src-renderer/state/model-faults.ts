import type { ModelCheck } from '@protocol/api';
import { create } from 'zustand';

/** What the chat's check of the models last found, for the canvas to show on the agents concerned. */
export const useModelFaults = create<{ faults: ModelCheck['problems'] }>(() => ({ faults: [] }));
