# The seeds of ../newspop.yaml, which are Gonen et al.'s, and those of its own paraphrases and backtranslations whose
# SHA-256 comes first. Each names its seed as its parent.
format: 1
prompts:
  - text: What is the article about?
    step: 0
    generator: paper
  - text: What is this news about?
    step: 0
    generator: paper
  - text: What is the topic of this news piece?
    step: 0
    generator: paper
  - text: What does this article discuss?
    step: 0
    generator: paper
  - text: What is the topic of this sentence?
    step: 0
    generator: paper
  - text: What category does the article belong to?
    step: 0
    generator: paper
  - text: Pick one category for this news piece.
    step: 0
    generator: paper
  - text: Pick the category that fits the text.
    step: 0
    generator: paper
  - text: The article refers to which category?
    step: 0
    generator: paper
  - text: What topic does the article belong to?
    step: 0
    generator: paper
  - text: What category fits this article?
    step: 0
    generator: paper
  - text: What topic does this news piece belong to?
    step: 0
    generator: paper
  - text: Choose the correct category for this article.
    step: 0
    generator: paper
  - text: Say what the article is about.
    step: 1
    parent: What is the article about?
    generator: model-written
  - text: Who or what is this news about?
    step: 1
    parent: What is this news about?
    generator: model-written
  - text: What is the subject of this news story?
    step: 1
    parent: What is the topic of this news piece?
    generator: model-written
  - text: Which subject is this news piece on?
    step: 1
    parent: What is the topic of this news piece?
    generator: model-written
  - text: What does this article talk about?
    step: 1
    parent: What does this article discuss?
    generator: model-written
  - text: Which subject does this article address?
    step: 1
    parent: What does this article discuss?
    generator: model-written
  - text: What does this story cover?
    step: 1
    parent: What does this article discuss?
    generator: model-written
  - text: Which subject does this sentence concern?
    step: 1
    parent: What is the topic of this sentence?
    generator: model-written
  - text: What is the theme of the sentence above?
    step: 1
    parent: What is the topic of this sentence?
    generator: model-written
  - text: What is the topic of the text above?
    step: 1
    parent: What is the topic of this sentence?
    generator: model-written
  - text: Which category is the article in?
    step: 1
    parent: What category does the article belong to?
    generator: model-written
  - text: To which category does this story belong?
    step: 1
    parent: What category does the article belong to?
    generator: model-written
  - text: How would you categorize the article?
    step: 1
    parent: What category does the article belong to?
    generator: model-written
  - text: Select a single category for this news story.
    step: 1
    parent: Pick one category for this news piece.
    generator: model-written
  - text: Give one category for the news above.
    step: 1
    parent: Pick one category for this news piece.
    generator: model-written
  - text: Which category would you pick to fit the text?
    step: 1
    parent: Pick the category that fits the text.
    generator: model-written
  - text: What category is the article connected with?
    step: 1
    parent: The article refers to which category?
    generator: model-written
  - text: Which label fits this article?
    step: 1
    parent: What category fits this article?
    generator: model-written
  - text: Where does this news item belong by topic?
    step: 1
    parent: What topic does this news piece belong to?
    generator: model-written
  - text: Pick the proper category for this story.
    step: 1
    parent: Choose the correct category for this article.
    generator: model-written
  - text: What is the article?
    step: 2
    parent: What is the article about?
    generator: google/flan-t5-base through German
  - text: What does this article say?
    step: 2
    parent: What does this article discuss?
    generator: google/flan-t5-base through German
  - text: What category has the article?
    step: 2
    parent: What category does the article belong to?
    generator: google/flan-t5-base through German
  - text: Select a category for this news article.
    step: 2
    parent: Pick one category for this news piece.
    generator: google/flan-t5-base through German
  - text: So a category for this news article.
    step: 2
    parent: Pick one category for this news piece.
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: Then category that matches the text.
    step: 2
    parent: Pick the category that fits the text.
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: What is the subject of this article?
    step: 2
    parent: What topic does the article belong to?
    generator: google/flan-t5-base through Romanian
