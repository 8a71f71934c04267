// Opens and closes the inspector, through the URL, and keeps the keyboard's focus with it.
import { type RefObject, useEffect, useRef } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { currentParams, setParams, withParams } from '../../data/address.js';

/** The state of the history entry that opening the inspector adds, so that Back closes it. */
const OPENED = 'inspector';
/** As in inspector.css, where a wider window has the inspector beside the run. */
const COVERS_THE_RUN = '(width < 1400px)';
const TAB_STOPS = 'a, button, [tabindex="0"]';

export function inspect(key: string): void {
  const params = currentParams();
  const isOpen = params.inspect !== undefined;
  const state: unknown = isOpen ? history.state : OPENED;
  navigate(withParams(location.pathname, { ...params, inspect: key }), { replace: isOpen, state });
}

export function closeInspector(): void {
  if (history.state === OPENED) history.back();
  else setParams({ inspect: undefined }, true);
}

/** The props of a button that opens an item. The focus returns to it even if a link opened the item. */
export const inspects = (key: string): { onClick: () => void; 'data-inspects': string } => ({
  onClick: () => inspect(key),
  'data-inspects': key,
});

function keepTabInside(drawer: HTMLElement, event: KeyboardEvent): void {
  const stops = [...drawer.querySelectorAll<HTMLElement>(TAB_STOPS)];
  if (event.shiftKey) stops.reverse();
  const at = stops.indexOf(document.activeElement as HTMLElement);
  if (at >= 0 && at < stops.length - 1) return;
  event.preventDefault();
  stops[0]?.focus();
}

/** Moves the focus to the drawer, keeps Tab from the controls that it covers, and returns the focus when it closes. */
export function useDrawer(key: string): RefObject<HTMLElement | null> {
  const drawer = useRef<HTMLElement>(null);
  useEffect(() => {
    const element = drawer.current as HTMLElement;
    const openers = [...document.querySelectorAll<HTMLElement>(`[data-inspects="${CSS.escape(key)}"]`)];
    const opener = openers.find((each) => each === document.activeElement) ?? openers[0];
    const onKey = (event: KeyboardEvent): void => {
      if (event.key === 'Escape' && !event.repeat) closeInspector();
      if (event.key === 'Tab' && matchMedia(COVERS_THE_RUN).matches) keepTabInside(element, event);
    };
    element.focus();
    document.addEventListener('keydown', onKey);
    return () => {
      document.removeEventListener('keydown', onKey);
      if (document.activeElement === document.body) (opener ?? document.querySelector('main'))?.focus();
    };
  }, [key]);
  return drawer;
}
