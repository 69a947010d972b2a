import { Button, type ButtonProps } from "@mui/material";
import { useRef } from "react";

type Props = Omit<ButtonProps, "onClick"> & { label: string; accept: string; onChoose: (file: File) => void };

export function FileButton({ label, accept, onChoose, children, ...rest }: Props) {
  const input = useRef<HTMLInputElement>(null);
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
