# The seeds of ../dbpedia.yaml, which are Gonen et al.'s, and those of its own paraphrases and backtranslations whose
# SHA-256 comes first. Each names its seed as its parent.
format: 1
prompts:
  - text: What category does the paragraph belong to?
    step: 0
    generator: paper
  - text: Pick one category for the text.
    step: 0
    generator: paper
  - text: Pick the category that fits the text.
    step: 0
    generator: paper
  - text: The text refers to which category?
    step: 0
    generator: paper
  - text: What category does the title belong to?
    step: 0
    generator: paper
  - text: What category fits this text?
    step: 0
    generator: paper
  - text: What topic does this text belong to?
    step: 0
    generator: paper
  - text: Choose the correct category for the text.
    step: 0
    generator: paper
  - text: Which category is this paragraph in?
    step: 1
    parent: What category does the paragraph belong to?
    generator: model-written
  - text: How would you categorize the paragraph above?
    step: 1
    parent: What category does the paragraph belong to?
    generator: model-written
  - text: What class does the paragraph belong in?
    step: 1
    parent: What category does the paragraph belong to?
    generator: model-written
  - text: What kind of thing does the paragraph describe?
    step: 1
    parent: What category does the paragraph belong to?
    generator: model-written
  - text: Name one category for this text.
    step: 1
    parent: Pick one category for the text.
    generator: model-written
  - text: Find the category that describes the text.
    step: 1
    parent: Pick the category that fits the text.
    generator: model-written
  - text: Pick the most fitting category for the passage.
    step: 1
    parent: Pick the category that fits the text.
    generator: model-written
  - text: To what category does the text point?
    step: 1
    parent: The text refers to which category?
    generator: model-written
  - text: The text above deals with which category?
    step: 1
    parent: The text refers to which category?
    generator: model-written
  - text: How would you classify the title?
    step: 1
    parent: What category does the title belong to?
    generator: model-written
  - text: In which category should the title be placed?
    step: 1
    parent: What category does the title belong to?
    generator: model-written
  - text: The title belongs to which category?
    step: 1
    parent: What category does the title belong to?
    generator: model-written
  - text: What is the best category for this text?
    step: 1
    parent: What category fits this text?
    generator: model-written
  - text: Which category describes this text?
    step: 1
    parent: What category fits this text?
    generator: model-written
  - text: Which of the categories fits this text best?
    step: 1
    parent: What category fits this text?
    generator: model-written
  - text: What is the most suitable class for this text?
    step: 1
    parent: What category fits this text?
    generator: model-written
  - text: Which category is the closest match for this description?
    step: 1
    parent: What category fits this text?
    generator: model-written
  - text: To what topic does this passage belong?
    step: 1
    parent: What topic does this text belong to?
    generator: model-written
  - text: Which topic does the text cover?
    step: 1
    parent: What topic does this text belong to?
    generator: model-written
  - text: Which topic would you file this text under?
    step: 1
    parent: What topic does this text belong to?
    generator: model-written
  - text: What is this text about?
    step: 1
    parent: What topic does this text belong to?
    generator: model-written
  - text: What theme does the passage above deal with?
    step: 1
    parent: What topic does this text belong to?
    generator: model-written
  - text: Assign the correct category to the text.
    step: 1
    parent: Choose the correct category for the text.
    generator: model-written
  - text: Decide which category is correct for the text.
    step: 1
    parent: Choose the correct category for the text.
    generator: model-written
  - text: Which category is the right one for this text?
    step: 1
    parent: Choose the correct category for the text.
    generator: model-written
  - text: The text relates to which category?
    step: 2
    parent: The text refers to which category?
    generator: google/flan-t5-base through German
  - text: What is this text?
    step: 2
    parent: What topic does this text belong to?
    generator: google/flan-t5-base through German
  - text: What category is this text in?
    step: 2
    parent: What category fits this text?
    generator: google/flan-t5-base through French
  - text: What questions should be addressed in this text?
    step: 2
    parent: What topic does this text belong to?
    generator: google/flan-t5-base through French
    noisy: true
  - text: What category is this?
    step: 2
    parent: What category does the paragraph belong to?
    generator: google/flan-t5-base through Romanian
  - text: Then category that matches the text.
    step: 2
    parent: Pick the category that fits the text.
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: What category is the title?
    step: 2
    parent: What category does the title belong to?
    generator: google/flan-t5-base through Romanian
