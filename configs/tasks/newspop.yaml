# News Popularity in Multiple Social Media Platforms (Moniz and Torgo, 2018).
name: newspop
data:
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/00432/Data/News_Final.csv
  sha256: 8e74ffa71852a87fdf38ad8a05599ff2ad75f4e30e9244b07c58f1e0e70686c9
  text: Title
  label: Topic
labels: { economy: Economy, microsoft: Microsoft, obama: Obama, palestine: Palestine }
prompts: ../prompts/newspop.yaml
