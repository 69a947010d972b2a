export function BridgeTab() {
  return null;
}
