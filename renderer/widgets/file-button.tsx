import { Button, type ButtonProps } from "@mui/material";
import { useRef } from "react";
import type { DataKind } from "../app/file-kinds.ts";
import { useHandedFile } from "../app/handed-files.ts";

type Props = Omit<ButtonProps, "onClick"> & {
  label: string;
  accept: string;
  onChoose: (file: File) => void;
  /** It also takes files of this kind that are dropped on the window. */
  takes?: DataKind;
};

export function FileButton({ label, accept, onChoose, takes, children, ...rest }: Props) {
  const input = useRef<HTMLInputElement>(null);
  useHandedFile(takes, (file) => {
    input.current?.parentElement?.scrollIntoView({ block: "center" });
    onChoose(file);
  });
  return (
    <>
      <Button variant="outlined" onClick={() => input.current?.click()} {...rest}>
        {children ?? label}
      </Button>
      <input
        ref={input}
        hidden
        type="file"
        aria-label={label}
        accept={accept}
        onChange={({ target }) => {
          if (target.files?.[0]) onChoose(target.files[0]);
          target.value = "";
        }}
      />
    </>
  );
}
