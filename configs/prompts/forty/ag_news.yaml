# The seeds of ../ag_news.yaml, which are Gonen et al.'s, and those of its own paraphrases and backtranslations whose
# SHA-256 comes first. Each names its seed as its parent.
format: 1
prompts:
  - text: What label best describes this news article?
    step: 0
    generator: paper
  - text: What is this piece of news regarding?
    step: 0
    generator: paper
  - text: Which newspaper section would this article likely appear in?
    step: 0
    generator: paper
  - text: What topic is this news article about?
    step: 0
    generator: paper
  - text: What label would you give this news story?
    step: 1
    parent: What label best describes this news article?
    generator: model-written
  - text: Which of these labels suits the article?
    step: 1
    parent: What label best describes this news article?
    generator: model-written
  - text: How would you label this piece of news?
    step: 1
    parent: What label best describes this news article?
    generator: model-written
  - text: Which tag best describes this news report?
    step: 1
    parent: What label best describes this news article?
    generator: model-written
  - text: What heading best sums up this article?
    step: 1
    parent: What label best describes this news article?
    generator: model-written
  - text: Under which label does this story belong?
    step: 1
    parent: What label best describes this news article?
    generator: model-written
  - text: Which description matches this news article?
    step: 1
    parent: What label best describes this news article?
    generator: model-written
  - text: What type of news story is this?
    step: 1
    parent: What label best describes this news article?
    generator: model-written
  - text: How is this article best categorized?
    step: 1
    parent: What label best describes this news article?
    generator: model-written
  - text: Which class of news does this report belong to?
    step: 1
    parent: What label best describes this news article?
    generator: model-written
  - text: What is the right category for the news above?
    step: 1
    parent: What label best describes this news article?
    generator: model-written
  - text: What does this news story deal with?
    step: 1
    parent: What is this piece of news regarding?
    generator: model-written
  - text: What does this piece of news relate to?
    step: 1
    parent: What is this piece of news regarding?
    generator: model-written
  - text: What area does this news concern?
    step: 1
    parent: What is this piece of news regarding?
    generator: model-written
  - text: To what does this news item pertain?
    step: 1
    parent: What is this piece of news regarding?
    generator: model-written
  - text: What is this bit of news on?
    step: 1
    parent: What is this piece of news regarding?
    generator: model-written
  - text: What does the news above refer to?
    step: 1
    parent: What is this piece of news regarding?
    generator: model-written
  - text: What matter does this report address?
    step: 1
    parent: What is this piece of news regarding?
    generator: model-written
  - text: What sort of events does this news describe?
    step: 1
    parent: What is this piece of news regarding?
    generator: model-written
  - text: What is the focus of this piece of news?
    step: 1
    parent: What is this piece of news regarding?
    generator: model-written
  - text: Say what this news report is about.
    step: 1
    parent: What is this piece of news regarding?
    generator: model-written
  - text: If this were printed in a newspaper, which section would it be in?
    step: 1
    parent: Which newspaper section would this article likely appear in?
    generator: model-written
  - text: What part of the newspaper is this article probably from?
    step: 1
    parent: Which newspaper section would this article likely appear in?
    generator: model-written
  - text: From which newspaper section was this article taken?
    step: 1
    parent: Which newspaper section would this article likely appear in?
    generator: model-written
  - text: Where would a newspaper most likely publish this item?
    step: 1
    parent: Which newspaper section would this article likely appear in?
    generator: model-written
  - text: To which section of the paper should this article be assigned?
    step: 1
    parent: Which newspaper section would this article likely appear in?
    generator: model-written
  - text: What is the topic of this news article?
    step: 1
    parent: What topic is this news article about?
    generator: model-written
  - text: Which topic does this article cover?
    step: 1
    parent: What topic is this news article about?
    generator: model-written
  - text: What topic does the story above discuss?
    step: 1
    parent: What topic is this news article about?
    generator: model-written
  - text: What theme does this news story address?
    step: 1
    parent: What topic is this news article about?
    generator: model-written
  - text: Can you name the topic of this news report?
    step: 1
    parent: What topic is this news article about?
    generator: model-written
  - text: Which topic does this piece of reporting focus on?
    step: 1
    parent: What topic is this news article about?
    generator: model-written
  - text: What number is this news article numbered?
    step: 2
    parent: What label best describes this news article?
    generator: google/flan-t5-base through German
    noisy: true
  - text: What is this news article about?
    step: 2
    parent: What topic is this news article about?
    generator: google/flan-t5-base through German
  - text: What questions does this article address?
    step: 2
    parent: What topic is this news article about?
    generator: google/flan-t5-base through French
  - text: What is the subject of this press article?
    step: 2
    parent: What topic is this news article about?
    generator: google/flan-t5-base through Romanian
