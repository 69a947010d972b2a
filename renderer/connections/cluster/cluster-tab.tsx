export function ClusterTab() {
  return null;
}
