# Prompts with the generator "paper" are from Gonen et al., Demystifying Prompts in Language Models via Perplexity Estimation.
format: 1
prompts:
  - text: &p1 What is the article about?
    step: 0
    generator: paper
  - text: &p2 What is this news about?
    step: 0
    generator: paper
  - text: &p3 What is the topic of this news piece?
    step: 0
    generator: paper
  - text: &p4 What does this article discuss?
    step: 0
    generator: paper
  - text: &p5 What is the topic of this sentence?
    step: 0
    generator: paper
  - text: &p6 What category does the article belong to?
    step: 0
    generator: paper
  - text: &p7 Pick one category for this news piece.
    step: 0
    generator: paper
  - text: &p8 Pick the category that fits the text.
    step: 0
    generator: paper
  - text: &p9 The article refers to which category?
    step: 0
    generator: paper
  - text: &p10 What topic does the article belong to?
    step: 0
    generator: paper
  - text: &p11 What category fits this article?
    step: 0
    generator: paper
  - text: &p12 What topic does this news piece belong to?
    step: 0
    generator: paper
  - text: &p13 Choose the correct category for this article.
    step: 0
    generator: paper
  - text: What is the main subject of the article?
    generator: paper
  - text: What is the main topic of the article?
    generator: paper
  - text: What is the subject matter of the article?
    generator: paper
  - text: What is the subject of the article?
    generator: paper
  - text: What is the main idea of this article?
    generator: paper
  - text: What is the article above about?
    step: 1
    parent: *p1
    generator: model-written
  - text: What does the article deal with?
    step: 1
    parent: *p1
    generator: model-written
  - text: This article is about what?
    step: 1
    parent: *p1
    generator: model-written
  - text: What is the story concerned with?
    step: 1
    parent: *p1
    generator: model-written
  - text: Who or what is the article about?
    step: 1
    parent: *p1
    generator: model-written
  - text: What is the article mostly about?
    step: 1
    parent: *p1
    generator: model-written
  - text: Say what the article is about.
    step: 1
    parent: *p1
    generator: model-written
  - text: What does this news concern?
    step: 1
    parent: *p2
    generator: model-written
  - text: What is this news item about?
    step: 1
    parent: *p2
    generator: model-written
  - text: What is the news above regarding?
    step: 1
    parent: *p2
    generator: model-written
  - text: What does this news relate to?
    step: 1
    parent: *p2
    generator: model-written
  - text: Who or what is this news about?
    step: 1
    parent: *p2
    generator: model-written
  - text: What is being reported in this news?
    step: 1
    parent: *p2
    generator: model-written
  - text: Can you tell what this news is about?
    step: 1
    parent: *p2
    generator: model-written
  - text: What is the subject of this news story?
    step: 1
    parent: *p3
    generator: model-written
  - text: Which topic does this news piece cover?
    step: 1
    parent: *p3
    generator: model-written
  - text: What is the theme of this news report?
    step: 1
    parent: *p3
    generator: model-written
  - text: On what topic is this news item?
    step: 1
    parent: *p3
    generator: model-written
  - text: What is this news piece's main topic?
    step: 1
    parent: *p3
    generator: model-written
  - text: Name the topic of this piece of news.
    step: 1
    parent: *p3
    generator: model-written
  - text: Which subject is this news piece on?
    step: 1
    parent: *p3
    generator: model-written
  - text: What is discussed in this article?
    step: 1
    parent: *p4
    generator: model-written
  - text: What does this article talk about?
    step: 1
    parent: *p4
    generator: model-written
  - text: Which subject does this article address?
    step: 1
    parent: *p4
    generator: model-written
  - text: What does this story cover?
    step: 1
    parent: *p4
    generator: model-written
  - text: What is the writer of this article discussing?
    step: 1
    parent: *p4
    generator: model-written
  - text: What does the article focus on?
    step: 1
    parent: *p4
    generator: model-written
  - text: What issue does this article examine?
    step: 1
    parent: *p4
    generator: model-written
  - text: What is this sentence about?
    step: 1
    parent: *p5
    generator: model-written
  - text: Which subject does this sentence concern?
    step: 1
    parent: *p5
    generator: model-written
  - text: What is the theme of the sentence above?
    step: 1
    parent: *p5
    generator: model-written
  - text: What topic does this sentence mention?
    step: 1
    parent: *p5
    generator: model-written
  - text: What is the topic of the text above?
    step: 1
    parent: *p5
    generator: model-written
  - text: Identify the topic of this sentence.
    step: 1
    parent: *p5
    generator: model-written
  - text: Which category is the article in?
    step: 1
    parent: *p6
    generator: model-written
  - text: Under what category does the article fall?
    step: 1
    parent: *p6
    generator: model-written
  - text: To which category does this story belong?
    step: 1
    parent: *p6
    generator: model-written
  - text: How would you categorize the article?
    step: 1
    parent: *p6
    generator: model-written
  - text: In which category would you place the article?
    step: 1
    parent: *p6
    generator: model-written
  - text: What is the article's category?
    step: 1
    parent: *p6
    generator: model-written
  - text: Choose one category for this news item.
    step: 1
    parent: *p7
    generator: model-written
  - text: Select a single category for this news story.
    step: 1
    parent: *p7
    generator: model-written
  - text: Assign this piece of news to one category.
    step: 1
    parent: *p7
    generator: model-written
  - text: Put this news piece in a category.
    step: 1
    parent: *p7
    generator: model-written
  - text: Give one category for the news above.
    step: 1
    parent: *p7
    generator: model-written
  - text: Which one category would you pick for this news piece?
    step: 1
    parent: *p7
    generator: model-written
  - text: Choose the category that matches the text.
    step: 1
    parent: *p8
    generator: model-written
  - text: Select the category that suits the text best.
    step: 1
    parent: *p8
    generator: model-written
  - text: Find the category that describes the text above.
    step: 1
    parent: *p8
    generator: model-written
  - text: Pick the most fitting category for this text.
    step: 1
    parent: *p8
    generator: model-written
  - text: Match the text to a category.
    step: 1
    parent: *p8
    generator: model-written
  - text: Which category would you pick to fit the text?
    step: 1
    parent: *p8
    generator: model-written
  - text: Which category does the article refer to?
    step: 1
    parent: *p9
    generator: model-written
  - text: The article relates to what category?
    step: 1
    parent: *p9
    generator: model-written
  - text: The story concerns which category?
    step: 1
    parent: *p9
    generator: model-written
  - text: What category is the article connected with?
    step: 1
    parent: *p9
    generator: model-written
  - text: Which of these categories does the article point to?
    step: 1
    parent: *p9
    generator: model-written
  - text: The article falls under which heading?
    step: 1
    parent: *p9
    generator: model-written
  - text: Under which topic does the article fall?
    step: 1
    parent: *p10
    generator: model-written
  - text: To what topic does the article belong?
    step: 1
    parent: *p10
    generator: model-written
  - text: Which topic would you file the article under?
    step: 1
    parent: *p10
    generator: model-written
  - text: What subject area is the article part of?
    step: 1
    parent: *p10
    generator: model-written
  - text: Which topic is the article associated with?
    step: 1
    parent: *p10
    generator: model-written
  - text: The article belongs to which topic?
    step: 1
    parent: *p10
    generator: model-written
  - text: Which category suits this article?
    step: 1
    parent: *p11
    generator: model-written
  - text: What category best matches this story?
    step: 1
    parent: *p11
    generator: model-written
  - text: What is the best category for this article?
    step: 1
    parent: *p11
    generator: model-written
  - text: Which label fits this article?
    step: 1
    parent: *p11
    generator: model-written
  - text: What category would be appropriate for this article?
    step: 1
    parent: *p11
    generator: model-written
  - text: Which category describes the article above?
    step: 1
    parent: *p11
    generator: model-written
  - text: Which topic does this news item fall under?
    step: 1
    parent: *p12
    generator: model-written
  - text: To which subject does this piece of news belong?
    step: 1
    parent: *p12
    generator: model-written
  - text: Under what topic would this news story be listed?
    step: 1
    parent: *p12
    generator: model-written
  - text: What topic should this news piece be assigned to?
    step: 1
    parent: *p12
    generator: model-written
  - text: This news piece is part of which topic?
    step: 1
    parent: *p12
    generator: model-written
  - text: Where does this news item belong by topic?
    step: 1
    parent: *p12
    generator: model-written
  - text: Select the right category for this article.
    step: 1
    parent: *p13
    generator: model-written
  - text: Pick the proper category for this story.
    step: 1
    parent: *p13
    generator: model-written
  - text: Assign the correct category to the article above.
    step: 1
    parent: *p13
    generator: model-written
  - text: Decide which category is correct for this article.
    step: 1
    parent: *p13
    generator: model-written
  - text: Classify this article into the right category.
    step: 1
    parent: *p13
    generator: model-written
  - text: What is the correct category for this article?
    step: 1
    parent: *p13
    generator: model-written
  - text: What is the article?
    step: 2
    parent: *p1
    generator: google/flan-t5-base through German
  - text: What is this news?
    step: 2
    parent: *p2
    generator: google/flan-t5-base through German
  - text: What is the topic of this news story?
    step: 2
    parent: *p3
    generator: google/flan-t5-base through German
  - text: What does this article say?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through German
  - text: What category has the article?
    step: 2
    parent: *p6
    generator: google/flan-t5-base through German
  - text: Select a category for this news article.
    step: 2
    parent: *p7
    generator: google/flan-t5-base through German
  - text: The article relates to which category?
    step: 2
    parent: *p9
    generator: google/flan-t5-base through German
  - text: What category fits this item?
    step: 2
    parent: *p11
    generator: google/flan-t5-base through German
  - text: What is this news piece about?
    step: 2
    parent: *p12
    generator: google/flan-t5-base through German
  - text: Select the right category for this item.
    step: 2
    parent: *p13
    generator: google/flan-t5-base through German
  - text: What is the article addressing this question?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through French
    noisy: true
  - text: Select the category that fits the text.
    step: 2
    parent: *p8
    generator: google/flan-t5-base through French
  - text: Article identifies which category?
    step: 2
    parent: *p9
    generator: google/flan-t5-base through French
  - text: What category is this article in?
    step: 2
    parent: *p11
    generator: google/flan-t5-base through French
  - text: What is the point of this article?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through Romanian
  - text: What category is the article?
    step: 2
    parent: *p6
    generator: google/flan-t5-base through Romanian
  - text: So a category for this news article.
    step: 2
    parent: *p7
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: Then category that matches the text.
    step: 2
    parent: *p8
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: What is the subject of this article?
    step: 2
    parent: *p10
    generator: google/flan-t5-base through Romanian
  - text: What category does this article fall under?
    step: 2
    parent: *p11
    generator: google/flan-t5-base through Romanian
