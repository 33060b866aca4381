declare module 'svg-to-pdfkit' {
  interface Options {
    width: number;
    height: number;
    assumePt: boolean;
    fontCallback(): string;
  }
  export default function drawSvg(
    document: PDFKit.PDFDocument,
    svg: string,
    x: number,
    y: number,
    options: Options,
  ): void;
}
