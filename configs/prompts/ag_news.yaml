# Prompts with the generator "paper" are from Gonen et al., Demystifying Prompts in Language Models via Perplexity Estimation.
format: 1
prompts:
  - text: &p1 What label best describes this news article?
    step: 0
    generator: paper
  - text: &p2 What is this piece of news regarding?
    step: 0
    generator: paper
  - text: &p3 Which newspaper section would this article likely appear in?
    step: 0
    generator: paper
  - text: &p4 What topic is this news article about?
    step: 0
    generator: paper
  - text: What is this article about?
    generator: paper
  - text: What is the best way to describe this article?
    generator: paper
  - text: What is the most accurate label for this news article?
    generator: paper
  - text: What’s the most accurate label for this news article?
    parent: *p1
    generator: paper
  - text: What does this piece of news concern?
    parent: *p2
    generator: paper
  - text: In what section of the newspaper could this article be published?
    parent: *p3
    generator: paper
  - text: What category does this article fall into?
    parent: *p4
    generator: paper
  - text: In what section of the newspaper would you expect to find this article?
    generator: paper
  - text: In which section of the newspaper would you expect to find this article?
    generator: paper
  - text: In which section of the newspaper would this article be most likely to appear?
    generator: paper
  - text: In what section of the newspaper do you expect to find this article?
    generator: paper
  - text: In what section of the newspaper would this article most likely appear?
    generator: paper
  - text: Which label fits this news article best?
    step: 1
    parent: *p1
    generator: model-written
  - text: What label would you give this news story?
    step: 1
    parent: *p1
    generator: model-written
  - text: Which of these labels suits the article?
    step: 1
    parent: *p1
    generator: model-written
  - text: How would you label this piece of news?
    step: 1
    parent: *p1
    generator: model-written
  - text: What is the most fitting label for the story above?
    step: 1
    parent: *p1
    generator: model-written
  - text: Which tag best describes this news report?
    step: 1
    parent: *p1
    generator: model-written
  - text: What heading best sums up this article?
    step: 1
    parent: *p1
    generator: model-written
  - text: How should this news article be classified?
    step: 1
    parent: *p1
    generator: model-written
  - text: Which category describes this news item most accurately?
    step: 1
    parent: *p1
    generator: model-written
  - text: What would be a good label for this report?
    step: 1
    parent: *p1
    generator: model-written
  - text: If you had to tag this article, which tag would you use?
    step: 1
    parent: *p1
    generator: model-written
  - text: Under which label does this story belong?
    step: 1
    parent: *p1
    generator: model-written
  - text: What kind of news is this?
    step: 1
    parent: *p1
    generator: model-written
  - text: Which description matches this news article?
    step: 1
    parent: *p1
    generator: model-written
  - text: What type of news story is this?
    step: 1
    parent: *p1
    generator: model-written
  - text: Choose the label that best describes this news article.
    step: 1
    parent: *p1
    generator: model-written
  - text: How is this article best categorized?
    step: 1
    parent: *p1
    generator: model-written
  - text: What label would an editor attach to this story?
    step: 1
    parent: *p1
    generator: model-written
  - text: Which class of news does this report belong to?
    step: 1
    parent: *p1
    generator: model-written
  - text: Give this news item the most suitable label.
    step: 1
    parent: *p1
    generator: model-written
  - text: What is the right category for the news above?
    step: 1
    parent: *p1
    generator: model-written
  - text: What is this news item about?
    step: 1
    parent: *p2
    generator: model-written
  - text: What does this news story deal with?
    step: 1
    parent: *p2
    generator: model-written
  - text: What is this report concerned with?
    step: 1
    parent: *p2
    generator: model-written
  - text: What does this piece of news relate to?
    step: 1
    parent: *p2
    generator: model-written
  - text: This piece of news is about what?
    step: 1
    parent: *p2
    generator: model-written
  - text: What is being reported here?
    step: 1
    parent: *p2
    generator: model-written
  - text: What area does this news concern?
    step: 1
    parent: *p2
    generator: model-written
  - text: What is the story above about?
    step: 1
    parent: *p2
    generator: model-written
  - text: To what does this news item pertain?
    step: 1
    parent: *p2
    generator: model-written
  - text: What is this bit of news on?
    step: 1
    parent: *p2
    generator: model-written
  - text: What does the news above refer to?
    step: 1
    parent: *p2
    generator: model-written
  - text: What matter does this report address?
    step: 1
    parent: *p2
    generator: model-written
  - text: Which field is this news related to?
    step: 1
    parent: *p2
    generator: model-written
  - text: What is this news story mainly concerned with?
    step: 1
    parent: *p2
    generator: model-written
  - text: Can you tell what this piece of news is about?
    step: 1
    parent: *p2
    generator: model-written
  - text: What does this bulletin cover?
    step: 1
    parent: *p2
    generator: model-written
  - text: What sort of events does this news describe?
    step: 1
    parent: *p2
    generator: model-written
  - text: What is the focus of this piece of news?
    step: 1
    parent: *p2
    generator: model-written
  - text: Say what this news report is about.
    step: 1
    parent: *p2
    generator: model-written
  - text: With which subject does this news item deal?
    step: 1
    parent: *p2
    generator: model-written
  - text: Broadly speaking, what is this news about?
    step: 1
    parent: *p2
    generator: model-written
  - text: Which section of a newspaper would print this article?
    step: 1
    parent: *p3
    generator: model-written
  - text: Where in the newspaper would this story appear?
    step: 1
    parent: *p3
    generator: model-written
  - text: In which part of the paper would you look for this article?
    step: 1
    parent: *p3
    generator: model-written
  - text: What newspaper section does this story belong in?
    step: 1
    parent: *p3
    generator: model-written
  - text: Which section would an editor put this article in?
    step: 1
    parent: *p3
    generator: model-written
  - text: On which pages of a newspaper would this report run?
    step: 1
    parent: *p3
    generator: model-written
  - text: Under which section would a news site list this story?
    step: 1
    parent: *p3
    generator: model-written
  - text: Which desk of a newspaper would cover this story?
    step: 1
    parent: *p3
    generator: model-written
  - text: If this were printed in a newspaper, which section would it be in?
    step: 1
    parent: *p3
    generator: model-written
  - text: What part of the newspaper is this article probably from?
    step: 1
    parent: *p3
    generator: model-written
  - text: Which section of the paper is the best place for this piece?
    step: 1
    parent: *p3
    generator: model-written
  - text: From which newspaper section was this article taken?
    step: 1
    parent: *p3
    generator: model-written
  - text: Where would a newspaper most likely publish this item?
    step: 1
    parent: *p3
    generator: model-written
  - text: Which section would a reader turn to for this story?
    step: 1
    parent: *p3
    generator: model-written
  - text: This article would probably run in which section?
    step: 1
    parent: *p3
    generator: model-written
  - text: What section of a news website would carry this report?
    step: 1
    parent: *p3
    generator: model-written
  - text: To which section of the paper should this article be assigned?
    step: 1
    parent: *p3
    generator: model-written
  - text: Name the newspaper section that this article would appear in.
    step: 1
    parent: *p3
    generator: model-written
  - text: Which news section is the likeliest home for this article?
    step: 1
    parent: *p3
    generator: model-written
  - text: In a daily paper, where would this story be filed?
    step: 1
    parent: *p3
    generator: model-written
  - text: What section is this article from?
    step: 1
    parent: *p3
    generator: model-written
  - text: What is the topic of this news article?
    step: 1
    parent: *p4
    generator: model-written
  - text: Which topic does this article cover?
    step: 1
    parent: *p4
    generator: model-written
  - text: What subject is this news story about?
    step: 1
    parent: *p4
    generator: model-written
  - text: What is the main theme of this report?
    step: 1
    parent: *p4
    generator: model-written
  - text: Which subject area does the article deal with?
    step: 1
    parent: *p4
    generator: model-written
  - text: What topic does the story above discuss?
    step: 1
    parent: *p4
    generator: model-written
  - text: This news article is on which topic?
    step: 1
    parent: *p4
    generator: model-written
  - text: What is the general topic of this news item?
    step: 1
    parent: *p4
    generator: model-written
  - text: Which of these topics is the article about?
    step: 1
    parent: *p4
    generator: model-written
  - text: On what subject was this article written?
    step: 1
    parent: *p4
    generator: model-written
  - text: What is the article's main subject?
    step: 1
    parent: *p4
    generator: model-written
  - text: What theme does this news story address?
    step: 1
    parent: *p4
    generator: model-written
  - text: Which topic is at the center of this report?
    step: 1
    parent: *p4
    generator: model-written
  - text: Under what topic would you file this news article?
    step: 1
    parent: *p4
    generator: model-written
  - text: What topic is the journalist writing about?
    step: 1
    parent: *p4
    generator: model-written
  - text: Identify the topic of this news article.
    step: 1
    parent: *p4
    generator: model-written
  - text: Which topic best matches this story?
    step: 1
    parent: *p4
    generator: model-written
  - text: What broad subject does this article fall under?
    step: 1
    parent: *p4
    generator: model-written
  - text: Can you name the topic of this news report?
    step: 1
    parent: *p4
    generator: model-written
  - text: What is the subject matter of the news above?
    step: 1
    parent: *p4
    generator: model-written
  - text: Which topic does this piece of reporting focus on?
    step: 1
    parent: *p4
    generator: model-written
  - text: What number is this news article numbered?
    step: 2
    parent: *p1
    generator: google/flan-t5-base through German
    noisy: true
  - text: What is this piece of news?
    step: 2
    parent: *p2
    generator: google/flan-t5-base through German
  - text: What newspaper articles would this article be in?
    step: 2
    parent: *p3
    generator: google/flan-t5-base through German
    noisy: true
  - text: What is this news article about?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through German
  - text: What label describes this information?
    step: 2
    parent: *p1
    generator: google/flan-t5-base through French
  - text: What is this piece of paper in the context of the new?
    step: 2
    parent: *p2
    generator: google/flan-t5-base through French
    noisy: true
  - text: What section of the newspaper would appear in this article?
    step: 2
    parent: *p3
    generator: google/flan-t5-base through French
    noisy: true
  - text: What questions does this article address?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through French
  - text: What is the best written article in this press?
    step: 2
    parent: *p1
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: What is this science article about?
    step: 2
    parent: *p2
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: What is the subject of this press article?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through Romanian
