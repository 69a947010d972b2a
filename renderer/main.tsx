import "@fontsource-variable/inter/wght.css";
import { CssBaseline, ThemeProvider } from "@mui/material";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createHashRouter, Navigate, RouterProvider } from "react-router";
import { queryClient } from "./api/queries.ts";
import { logError, logUncaughtErrors } from "./app/error-log.ts";
import { Crashed, Shell } from "./app/shell.tsx";
import { theme } from "./app/theme.ts";
import { HomePage } from "./home/home-page.tsx";
import { ModelsPage } from "./models/models-page.tsx";

/** Late enough not to compete with the first screen. */
const PREFETCH_MILLISECONDS = 1500;

const designPage = async () => ({ Component: (await import("./design/design-page.tsx")).DesignPage });
const studyPage = async () => ({ Component: (await import("./study/study-page.tsx")).StudyPage });

// Only the first screen is in the first script.
const pages = [
  { index: true, element: <HomePage /> },
  { path: "design", lazy: designPage },
  { path: "data", lazy: async () => ({ Component: (await import("./data/data-page.tsx")).DataPage }) },
  { path: "models", element: <ModelsPage /> },
  {
    path: "connections",
    lazy: async () => ({ Component: (await import("./connections/connections-page.tsx")).ConnectionsPage }),
  },
  { path: "studies/:study", lazy: studyPage },
  { path: "about", lazy: async () => ({ Component: (await import("./about/about-page.tsx")).AboutPage }) },
  { path: "*", element: <Navigate to="/" replace /> },
];
const router = createHashRouter([
  {
    element: <Shell />,
    hydrateFallbackElement: <Shell />,
    children: [{ errorElement: <Crashed />, children: pages }],
  },
]);

logUncaughtErrors();
setTimeout(() => void designPage().then(studyPage), PREFETCH_MILLISECONDS);

createRoot(document.getElementById("root")!, { onCaughtError: logError }).render(
  <StrictMode>
    <ThemeProvider theme={theme}>
      <CssBaseline enableColorScheme />
      <QueryClientProvider client={queryClient}>
        <RouterProvider router={router} />
      </QueryClientProvider>
    </ThemeProvider>
  </StrictMode>,
);
