// Shows a text on one line. Where it is too long, its paths are shortened in their middle.
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { shortenPaths } from '../../shared/shorten-paths.js';

const ruler = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;

function fitted(text: string, box: HTMLElement): string {
  if (box.scrollWidth <= box.clientWidth) return text;
  const { fontWeight, fontSize, fontFamily } = getComputedStyle(box);
  ruler.font = `${fontWeight} ${fontSize} ${fontFamily}`;
  const room = box.clientWidth - 1;
  return shortenPaths(text, (shorter) => ruler.measureText(shorter).width <= room);
}

/** The box takes its size from the whole text in its title, so that a shorter text does not resize it. */
export function OneLine({ text }: { text: string }): ReactNode {
  const box = useRef<HTMLSpanElement>(null);
  const [shortened, setShortened] = useState<[from: string, to: string]>();
  useEffect(() => {
    const element = box.current;
    if (!element || !text.includes('/')) return undefined;
    const observer = new ResizeObserver(() => setShortened([text, fitted(text, element)]));
    observer.observe(element);
    return () => observer.disconnect();
  }, [text]);
  return (
    <span className="one-line" title={text} ref={box}>
      <span>{shortened?.[0] === text ? shortened[1] : text}</span>
    </span>
  );
}
