# Prompts with the generator "paper" are from Gonen et al., Demystifying Prompts in Language Models via Perplexity Estimation.
format: 1
prompts:
  - text: &p1 What category does the paragraph belong to?
    step: 0
    generator: paper
  - text: &p2 Pick one category for the text.
    step: 0
    generator: paper
  - text: &p3 Pick the category that fits the text.
    step: 0
    generator: paper
  - text: &p4 The text refers to which category?
    step: 0
    generator: paper
  - text: &p5 What category does the title belong to?
    step: 0
    generator: paper
  - text: &p6 What category fits this text?
    step: 0
    generator: paper
  - text: &p7 What topic does this text belong to?
    step: 0
    generator: paper
  - text: &p8 Choose the correct category for the text.
    step: 0
    generator: paper
  - text: What is the category to which the text refers?
    generator: paper
  - text: What is the subject of the text?
    generator: paper
  - text: Which category does the text refer to?
    generator: paper
  - text: What is the subject of this text?
    generator: paper
  - text: Which category is this paragraph in?
    step: 1
    parent: *p1
    generator: model-written
  - text: To which category does the paragraph belong?
    step: 1
    parent: *p1
    generator: model-written
  - text: Under what category does this paragraph fall?
    step: 1
    parent: *p1
    generator: model-written
  - text: How would you categorize the paragraph above?
    step: 1
    parent: *p1
    generator: model-written
  - text: What is the category of this paragraph?
    step: 1
    parent: *p1
    generator: model-written
  - text: In which category would you put this passage?
    step: 1
    parent: *p1
    generator: model-written
  - text: What class does the paragraph belong in?
    step: 1
    parent: *p1
    generator: model-written
  - text: The paragraph belongs to which category?
    step: 1
    parent: *p1
    generator: model-written
  - text: Which group does this passage fall into?
    step: 1
    parent: *p1
    generator: model-written
  - text: Where should this paragraph be classified?
    step: 1
    parent: *p1
    generator: model-written
  - text: What kind of thing does the paragraph describe?
    step: 1
    parent: *p1
    generator: model-written
  - text: Choose one category for the text.
    step: 1
    parent: *p2
    generator: model-written
  - text: Select a single category for this text.
    step: 1
    parent: *p2
    generator: model-written
  - text: Assign the text to one category.
    step: 1
    parent: *p2
    generator: model-written
  - text: Give one category for the passage above.
    step: 1
    parent: *p2
    generator: model-written
  - text: Put the text into a category.
    step: 1
    parent: *p2
    generator: model-written
  - text: Name one category for this text.
    step: 1
    parent: *p2
    generator: model-written
  - text: Pick a label for the text.
    step: 1
    parent: *p2
    generator: model-written
  - text: Which one category would you pick for the text?
    step: 1
    parent: *p2
    generator: model-written
  - text: Sort this text into one of the categories.
    step: 1
    parent: *p2
    generator: model-written
  - text: Decide on one category for the passage.
    step: 1
    parent: *p2
    generator: model-written
  - text: Label the text with a single category.
    step: 1
    parent: *p2
    generator: model-written
  - text: Choose the category that matches the text.
    step: 1
    parent: *p3
    generator: model-written
  - text: Select the category that suits this text best.
    step: 1
    parent: *p3
    generator: model-written
  - text: Find the category that describes the text.
    step: 1
    parent: *p3
    generator: model-written
  - text: Pick the most fitting category for the passage.
    step: 1
    parent: *p3
    generator: model-written
  - text: Match the text to its category.
    step: 1
    parent: *p3
    generator: model-written
  - text: Identify the category that applies to the text.
    step: 1
    parent: *p3
    generator: model-written
  - text: Choose the class that fits the text above.
    step: 1
    parent: *p3
    generator: model-written
  - text: Select the label that goes with this text.
    step: 1
    parent: *p3
    generator: model-written
  - text: Name the category that best fits this description.
    step: 1
    parent: *p3
    generator: model-written
  - text: Which category would you choose to fit the text?
    step: 1
    parent: *p3
    generator: model-written
  - text: Pick the category that is closest to the text.
    step: 1
    parent: *p3
    generator: model-written
  - text: What category does this text refer to?
    step: 1
    parent: *p4
    generator: model-written
  - text: The text relates to what category?
    step: 1
    parent: *p4
    generator: model-written
  - text: The passage concerns which category?
    step: 1
    parent: *p4
    generator: model-written
  - text: Which category is the text about?
    step: 1
    parent: *p4
    generator: model-written
  - text: To what category does the text point?
    step: 1
    parent: *p4
    generator: model-written
  - text: Which category is described in the text?
    step: 1
    parent: *p4
    generator: model-written
  - text: What type of entity does the text refer to?
    step: 1
    parent: *p4
    generator: model-written
  - text: The text above deals with which category?
    step: 1
    parent: *p4
    generator: model-written
  - text: Which of these categories is the text referring to?
    step: 1
    parent: *p4
    generator: model-written
  - text: What category is the text connected with?
    step: 1
    parent: *p4
    generator: model-written
  - text: What sort of thing is the text referring to?
    step: 1
    parent: *p4
    generator: model-written
  - text: Which category is the title in?
    step: 1
    parent: *p5
    generator: model-written
  - text: To what category does the title belong?
    step: 1
    parent: *p5
    generator: model-written
  - text: Under which category does this title fall?
    step: 1
    parent: *p5
    generator: model-written
  - text: What is the category of the title?
    step: 1
    parent: *p5
    generator: model-written
  - text: How would you classify the title?
    step: 1
    parent: *p5
    generator: model-written
  - text: In which category should the title be placed?
    step: 1
    parent: *p5
    generator: model-written
  - text: The title belongs to which category?
    step: 1
    parent: *p5
    generator: model-written
  - text: What kind of thing does the title name?
    step: 1
    parent: *p5
    generator: model-written
  - text: Which class does the title fall into?
    step: 1
    parent: *p5
    generator: model-written
  - text: What category does this entry belong to?
    step: 1
    parent: *p5
    generator: model-written
  - text: Which category would an encyclopedia list this title under?
    step: 1
    parent: *p5
    generator: model-written
  - text: Which category suits this text?
    step: 1
    parent: *p6
    generator: model-written
  - text: What category best matches this passage?
    step: 1
    parent: *p6
    generator: model-written
  - text: What is the best category for this text?
    step: 1
    parent: *p6
    generator: model-written
  - text: Which label fits the text above?
    step: 1
    parent: *p6
    generator: model-written
  - text: What category would be appropriate for this text?
    step: 1
    parent: *p6
    generator: model-written
  - text: Which category describes this text?
    step: 1
    parent: *p6
    generator: model-written
  - text: What category applies to this passage?
    step: 1
    parent: *p6
    generator: model-written
  - text: Which of the categories fits this text best?
    step: 1
    parent: *p6
    generator: model-written
  - text: What is the most suitable class for this text?
    step: 1
    parent: *p6
    generator: model-written
  - text: What category would you give this text?
    step: 1
    parent: *p6
    generator: model-written
  - text: Which category is the closest match for this description?
    step: 1
    parent: *p6
    generator: model-written
  - text: Under which topic does this text fall?
    step: 1
    parent: *p7
    generator: model-written
  - text: To what topic does this passage belong?
    step: 1
    parent: *p7
    generator: model-written
  - text: What is the topic of this text?
    step: 1
    parent: *p7
    generator: model-written
  - text: Which topic does the text cover?
    step: 1
    parent: *p7
    generator: model-written
  - text: What subject area is this text part of?
    step: 1
    parent: *p7
    generator: model-written
  - text: Which topic would you file this text under?
    step: 1
    parent: *p7
    generator: model-written
  - text: What is this text about?
    step: 1
    parent: *p7
    generator: model-written
  - text: This text belongs to which topic?
    step: 1
    parent: *p7
    generator: model-written
  - text: What theme does the passage above deal with?
    step: 1
    parent: *p7
    generator: model-written
  - text: Which subject does this text come under?
    step: 1
    parent: *p7
    generator: model-written
  - text: With what topic is this text associated?
    step: 1
    parent: *p7
    generator: model-written
  - text: Select the right category for the text.
    step: 1
    parent: *p8
    generator: model-written
  - text: Pick the proper category for this passage.
    step: 1
    parent: *p8
    generator: model-written
  - text: Assign the correct category to the text.
    step: 1
    parent: *p8
    generator: model-written
  - text: Decide which category is correct for the text.
    step: 1
    parent: *p8
    generator: model-written
  - text: Classify the text into the right category.
    step: 1
    parent: *p8
    generator: model-written
  - text: What is the correct category for the text?
    step: 1
    parent: *p8
    generator: model-written
  - text: Choose the appropriate class for the text above.
    step: 1
    parent: *p8
    generator: model-written
  - text: Identify the correct category of this text.
    step: 1
    parent: *p8
    generator: model-written
  - text: Give the text its proper category.
    step: 1
    parent: *p8
    generator: model-written
  - text: Which category is the right one for this text?
    step: 1
    parent: *p8
    generator: model-written
  - text: Determine the category in which the text belongs.
    step: 1
    parent: *p8
    generator: model-written
  - text: What category has the paragraph?
    step: 2
    parent: *p1
    generator: google/flan-t5-base through German
  - text: Select a category for the text.
    step: 2
    parent: *p2
    generator: google/flan-t5-base through German
  - text: The text relates to which category?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through German
  - text: What category has the title?
    step: 2
    parent: *p5
    generator: google/flan-t5-base through German
  - text: What is this text?
    step: 2
    parent: *p7
    generator: google/flan-t5-base through German
  - text: Select the appropriate category for the text.
    step: 2
    parent: *p8
    generator: google/flan-t5-base through German
  - text: Select the category that fits the text.
    step: 2
    parent: *p3
    generator: google/flan-t5-base through French
  - text: The text identifies this genre?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through French
    noisy: true
  - text: What category is this text in?
    step: 2
    parent: *p6
    generator: google/flan-t5-base through French
  - text: What questions should be addressed in this text?
    step: 2
    parent: *p7
    generator: google/flan-t5-base through French
    noisy: true
  - text: What category is this?
    step: 2
    parent: *p1
    generator: google/flan-t5-base through Romanian
  - text: It's a category for the text.
    step: 2
    parent: *p2
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: Then category that matches the text.
    step: 2
    parent: *p3
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: The text refers to a category?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: What category is the title?
    step: 2
    parent: *p5
    generator: google/flan-t5-base through Romanian
  - text: What category does this text fall under?
    step: 2
    parent: *p6
    generator: google/flan-t5-base through Romanian
  - text: What is in this text?
    step: 2
    parent: *p7
    generator: google/flan-t5-base through Romanian
