export interface DataSource {
  file?: string;
}
