import EditNoteIcon from "@mui/icons-material/EditNote";
import InfoIcon from "@mui/icons-material/InfoOutlined";
import LanIcon from "@mui/icons-material/LanOutlined";
import MapIcon from "@mui/icons-material/MapOutlined";
import MemoryIcon from "@mui/icons-material/Memory";
import ScienceIcon from "@mui/icons-material/ScienceOutlined";
import StorageIcon from "@mui/icons-material/Storage";
import { Alert, Box, Button, ButtonBase, Stack, Typography } from "@mui/material";
import type { ReactNode } from "react";
import { Link, Outlet, useLocation, useRouteError } from "react-router";
import icon from "../../assets/icons/icon.svg";
import { messageOf } from "../../engine/api/shared.ts";
import { useDraft } from "../design/draft.ts";
import { SkipLink } from "../widgets/skip-link.tsx";
import { DesktopLink } from "./desktop-link.tsx";
import { EngineNotice, EngineTrouble, useEngineState } from "./engine-state.tsx";
import { FileDrop } from "./file-drop.tsx";
import { Notices } from "./notices.tsx";
import { useWindowTitle } from "./window-title.ts";
import { WorkingBar } from "./working-bar.tsx";

function RailLink({
  to,
  label,
  isCurrent,
  children,
}: {
  to: string;
  label: string;
  isCurrent: boolean;
  children: ReactNode;
}) {
  return (
    <ButtonBase
      component={Link}
      to={to}
      focusRipple
      aria-current={isCurrent ? "page" : undefined}
      sx={{
        flexDirection: "column",
        gap: 0.25,
        width: 64,
        py: 1,
        borderRadius: 1,
        color: isCurrent ? "primary.main" : "text.secondary",
        bgcolor: isCurrent ? "action.selected" : undefined,
      }}
    >
      {children}
      <Typography variant="caption">{label}</Typography>
    </ButtonBase>
  );
}

export function Shell() {
  const { pathname } = useLocation();
  const hasDraft = useDraft() !== null;
  const engine = useEngineState();
  useWindowTitle();
  return (
    <Box sx={{ display: "flex", height: "100vh" }}>
      <SkipLink />
      <Stack
        component="nav"
        aria-label="Main"
        spacing={1}
        sx={{
          alignItems: "center",
          p: 1,
          bgcolor: "background.paper",
          borderRight: 1,
          borderColor: "divider",
        }}
      >
        <Box component="img" src={icon} alt="Populace" sx={{ width: 36, py: 1.5 }} />
        <RailLink to="/" label="Studies" isCurrent={pathname === "/" || pathname.startsWith("/studies")}>
          <ScienceIcon />
        </RailLink>
        {hasDraft && (
          <RailLink to="/design" label="Draft" isCurrent={pathname === "/design"}>
            <EditNoteIcon />
          </RailLink>
        )}
        <RailLink to="/data" label="Data" isCurrent={pathname === "/data"}>
          <MapIcon />
        </RailLink>
        <RailLink to="/models" label="Models" isCurrent={pathname === "/models"}>
          <MemoryIcon />
        </RailLink>
        <RailLink to="/connections" label="Connect" isCurrent={pathname === "/connections"}>
          <LanIcon />
        </RailLink>
        <Box sx={{ flex: 1 }} />
        <RailLink to="/storage" label="Storage" isCurrent={pathname === "/storage"}>
          <StorageIcon />
        </RailLink>
        <RailLink to="/about" label="About" isCurrent={pathname === "/about"}>
          <InfoIcon />
        </RailLink>
      </Stack>
      <Box component="main" sx={{ flex: 1, minWidth: 0, display: "flex" }}>
        {engine.phase === "down" || engine.phase === "refused" ? (
          <EngineTrouble state={engine} />
        ) : (
          <Outlet />
        )}
      </Box>
      <WorkingBar />
      <FileDrop />
      {window.desktop && <DesktopLink />}
      <EngineNotice />
      <Notices />
    </Box>
  );
}

export function Crashed() {
  const back = (
    <Button component={Link} to="/" color="inherit">
      Back to studies
    </Button>
  );
  return (
    <Alert severity="error" action={back} sx={{ m: 4, flex: 1, alignSelf: "start" }}>
      This screen could not be shown: {messageOf(useRouteError())}
    </Alert>
  );
}
