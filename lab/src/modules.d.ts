// vite.config.ts supplies it from the package.
declare module "carom:binary" {
  const gzippedInBase64: string;
  export default gzippedInBase64;
}
