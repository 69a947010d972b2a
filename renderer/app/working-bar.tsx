import { LinearProgress } from "@mui/material";
import { useIsMutating } from "@tanstack/react-query";
import { useNavigation } from "react-router";

/** The key of work that a menu or a drop began, which has no button to show that it is under way. */
export const UNSEEN_WORK = ["unseen"];

export function TopBar() {
  return (
    <LinearProgress aria-label="Working" sx={{ position: "fixed", inset: "0 0 auto", zIndex: "snackbar" }} />
  );
}

export function WorkingBar() {
  const isLoadingScreen = useNavigation().state === "loading";
  const isWorking = useIsMutating({ mutationKey: UNSEEN_WORK }) > 0;
  return (isLoadingScreen || isWorking) && <TopBar />;
}
