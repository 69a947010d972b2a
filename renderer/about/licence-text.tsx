import ExpandIcon from "@mui/icons-material/ExpandMore";
import { Accordion, AccordionDetails, AccordionSummary, Box, Typography } from "@mui/material";

interface Props {
  name: string;
  version?: string;
  licence?: string;
  text: string;
}

/** A row that opens to show a licence in full. */
export function LicenceText({ name, version, licence, text }: Props) {
  return (
    <Accordion
      disableGutters
      square
      elevation={0}
      slotProps={{ transition: { unmountOnExit: true }, region: { "aria-label": name } }}
    >
      <AccordionSummary
        expandIcon={<ExpandIcon fontSize="small" />}
        sx={{ minHeight: 36, px: 0, "& .MuiAccordionSummary-content": { my: 0, mr: 1, gap: 1 } }}
      >
        <Typography component="span" variant="body2" sx={{ fontWeight: 600 }}>
          {name}
        </Typography>
        <Typography component="span" variant="body2" sx={{ flex: 1, color: "text.secondary" }}>
          {version}
        </Typography>
        <Typography component="span" variant="body2">
          {licence}
        </Typography>
      </AccordionSummary>
      <AccordionDetails sx={{ bgcolor: "action.hover", borderRadius: 1, p: 1.5, mb: 1 }}>
        <Box component="pre" sx={{ m: 0, fontSize: 12, whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
          {text}
        </Box>
      </AccordionDetails>
    </Accordion>
  );
}
