import { colorsTuple, createTheme, darken, lighten, type CSSVariablesResolver } from '@mantine/core';
import type { Schemas } from '@greenroom/sdk';

export type Colours = Schemas['Theme'];

const ACCENT = '#0f766e';
const DARK = [
  '#e3e6e8',
  '#bcc2c6',
  '#a0a8ad',
  '#838c92',
  '#363c40',
  '#2b3033',
  '#202426',
  '#17191b',
  '#131516',
  '#101213',
];

const shadesOf = (accent: string) =>
  colorsTuple([
    ...[0.92, 0.85, 0.72, 0.58, 0.45, 0.2].map((amount) => lighten(accent, amount)),
    ...[0, 0.1, 0.2, 0.3].map((amount) => darken(accent, amount)),
  ]);

export const themeOf = ({ accent = ACCENT }: Colours) =>
  createTheme({
    colors: { accent: shadesOf(accent), dark: colorsTuple(DARK) },
    primaryColor: 'accent',
    primaryShade: 6,
    autoContrast: true,
    respectReducedMotion: true,
    cursorType: 'pointer',
    defaultRadius: 'md',
    radius: { md: '7px' },
    fontFamily: "'Inter Variable', system-ui, sans-serif",
    headings: {
      fontWeight: '600',
      sizes: { h1: { fontSize: '1.375rem' }, h2: { fontSize: '1rem' }, h3: { fontSize: '0.875rem' } },
    },
    components: {
      Text: { defaultProps: { size: 'sm' } },
      Anchor: { defaultProps: { size: 'sm' } },
      Paper: { defaultProps: { withBorder: true }, styles: { root: { borderColor: 'var(--line)' } } },
      Button: { styles: { root: { fontWeight: 500 } } },
      Menu: { defaultProps: { shadow: 'md' } },
      Combobox: { defaultProps: { shadow: 'md' } },
      Modal: { defaultProps: { closeButtonProps: { 'aria-label': 'Close' } }, styles: { title: { fontWeight: 600 } } },
      InputWrapper: { styles: { label: { fontWeight: 500 } } },
      SegmentedControl: { styles: { label: { fontWeight: 500 } } },
      NumberInput: { defaultProps: { hideControls: true } },
      Tooltip: { defaultProps: { multiline: true, maw: 360, events: { hover: true, focus: true, touch: true } } },
    },
  });

/** Darkens Mantine's muted text, whose contrast is below WCAG AA, and applies a host page's colours. */
export const variablesOf =
  ({ background, text }: Colours): CSSVariablesResolver =>
  () => {
    const own = {
      '--mantine-color-dimmed': 'var(--waiting)',
      '--mantine-color-error': 'var(--failed)',
      '--mantine-color-placeholder': 'var(--waiting)',
      ...(background && { '--page': background, '--mantine-color-body': background }),
      ...(text && { '--mantine-color-text': text }),
    };
    return { variables: {}, light: own, dark: own };
  };
