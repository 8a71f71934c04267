// Tells a file's name from other words with a dot in them, by its extension.

const FILE_TYPES = `md mdx txt rst adoc tex bib html htm css scss less json jsonc jsonl ndjson yaml yml toml ini cfg conf xml csv tsv
  sql log lock mod sum pdf doc docx xls xlsx xlsm ppt pptx odt ods rtf epub ipynb png jpg jpeg gif svg webp ico bmp tif tiff mp3 mp4
  mov wav webm zip gz tgz tar bz2 xz zst js jsx mjs cjs ts tsx mts cts vue svelte py rb go rs java kt swift scala c h cc cpp hpp cs
  php pl lua r sh bash zsh ps1 bat tf tfvars bicep proto graphql prisma patch diff sarif mmd dot drawio excalidraw feature gradle
  properties plist pbxproj csproj db sqlite duckdb parquet pkl npy nc h5 nml dat tmpl j2`;
const EXTENSIONS = new Set(FILE_TYPES.split(/\s+/));

export const hasKnownExtension = (path: string): boolean =>
  EXTENSIONS.has(/[^/]\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '');
