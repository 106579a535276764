/** Vite bundles a file that is imported so as a string. */
declare module '*?raw' {
  const text: string;
  export default text;
}
