export function ServersTab() {
  return null;
}
