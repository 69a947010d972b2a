import "@fontsource-variable/inter/wght.css";
import { CssBaseline, ThemeProvider } from "@mui/material";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createHashRouter, Navigate, RouterProvider } from "react-router";
import { queryClient } from "./api/queries.ts";
import { Crashed, Shell } from "./app/shell.tsx";
import { theme } from "./app/theme.ts";
import { DesignPage } from "./design/design-page.tsx";
import { HomePage } from "./home/home-page.tsx";
import { ModelsPage } from "./models/models-page.tsx";
import { StudyPage } from "./study/study-page.tsx";

const pages = [
  { index: true, element: <HomePage /> },
  { path: "design", element: <DesignPage /> },
  { path: "data", lazy: async () => ({ Component: (await import("./data/data-page.tsx")).DataPage }) },
  { path: "models", element: <ModelsPage /> },
  {
    path: "connections",
    lazy: async () => ({ Component: (await import("./connections/connections-page.tsx")).ConnectionsPage }),
  },
  {
    path: "storage",
    lazy: async () => ({ Component: (await import("./storage/storage-page.tsx")).StoragePage }),
  },
  { path: "studies/:study", element: <StudyPage /> },
  { path: "*", element: <Navigate to="/" replace /> },
];
const router = createHashRouter([
  {
    element: <Shell />,
    hydrateFallbackElement: <Shell />,
    children: [{ errorElement: <Crashed />, children: pages }],
  },
]);

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <ThemeProvider theme={theme}>
      <CssBaseline enableColorScheme />
      <QueryClientProvider client={queryClient}>
        <RouterProvider router={router} />
      </QueryClientProvider>
    </ThemeProvider>
  </StrictMode>,
);
