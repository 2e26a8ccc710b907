/** The address that is asked for. Its fragment is never sent. */
export function addressOf(typed: string): URL | undefined {
  const whole = typed.includes('://') ? typed.trim() : `https://${typed.trim()}`;
  return URL.canParse(whole) ? Object.assign(new URL(whole), { hash: '' }) : undefined;
}
