# The seeds of ../emotion.yaml, which are Gonen et al.'s, and those of its own paraphrases and backtranslations whose
# SHA-256 comes first. Each names its seed as its parent.
format: 1
prompts:
  - text: What is the emotion expressed in this message?
    step: 0
    generator: paper
  - text: What emotion does this message express?
    step: 0
    generator: paper
  - text: How will you feel about the message?
    step: 0
    generator: paper
  - text: What emotion does the writer express for the message?
    step: 0
    generator: paper
  - text: What emotion is conveyed in the text above?
    step: 1
    parent: What is the emotion expressed in this message?
    generator: model-written
  - text: What emotion can be found in this post?
    step: 1
    parent: What is the emotion expressed in this message?
    generator: model-written
  - text: Identify the emotion expressed in this message.
    step: 1
    parent: What is the emotion expressed in this message?
    generator: model-written
  - text: Which of these emotions is expressed in the message?
    step: 1
    parent: What is the emotion expressed in this message?
    generator: model-written
  - text: What feeling is described in the message above?
    step: 1
    parent: What is the emotion expressed in this message?
    generator: model-written
  - text: How would you describe the emotion in this message?
    step: 1
    parent: What is the emotion expressed in this message?
    generator: model-written
  - text: In this message, what emotion is on display?
    step: 1
    parent: What is the emotion expressed in this message?
    generator: model-written
  - text: What emotion does the text above show?
    step: 1
    parent: What emotion does this message express?
    generator: model-written
  - text: What feeling does this post communicate?
    step: 1
    parent: What emotion does this message express?
    generator: model-written
  - text: Which emotion does this sentence suggest?
    step: 1
    parent: What emotion does this message express?
    generator: model-written
  - text: What mood does this message convey?
    step: 1
    parent: What emotion does this message express?
    generator: model-written
  - text: What kind of feeling does the message get across?
    step: 1
    parent: What emotion does this message express?
    generator: model-written
  - text: Which emotion best describes this message?
    step: 1
    parent: What emotion does this message express?
    generator: model-written
  - text: Which emotion matches this message?
    step: 1
    parent: What emotion does this message express?
    generator: model-written
  - text: What does this message express emotionally?
    step: 1
    parent: What emotion does this message express?
    generator: model-written
  - text: What feeling does this message bring out in you?
    step: 1
    parent: How will you feel about the message?
    generator: model-written
  - text: What do you feel when you see this message?
    step: 1
    parent: How will you feel about the message?
    generator: model-written
  - text: How might someone feel after reading this message?
    step: 1
    parent: How will you feel about the message?
    generator: model-written
  - text: Describe how the message makes you feel.
    step: 1
    parent: How will you feel about the message?
    generator: model-written
  - text: How would a reader feel about the message?
    step: 1
    parent: How will you feel about the message?
    generator: model-written
  - text: After reading the message, which emotion do you have?
    step: 1
    parent: How will you feel about the message?
    generator: model-written
  - text: What emotion does the author express in this message?
    step: 1
    parent: What emotion does the writer express for the message?
    generator: model-written
  - text: What feeling does the writer convey in the message?
    step: 1
    parent: What emotion does the writer express for the message?
    generator: model-written
  - text: What is the emotional state of the writer?
    step: 1
    parent: What emotion does the writer express for the message?
    generator: model-written
  - text: How is the person who wrote this feeling?
    step: 1
    parent: What emotion does the writer express for the message?
    generator: model-written
  - text: Judging by the message, how does its writer feel?
    step: 1
    parent: What emotion does the writer express for the message?
    generator: model-written
  - text: What emotion is the writer trying to communicate?
    step: 1
    parent: What emotion does the writer express for the message?
    generator: model-written
  - text: Identify the emotion that the writer expresses.
    step: 1
    parent: What emotion does the writer express for the message?
    generator: model-written
  - text: What feeling lies behind the writer's words?
    step: 1
    parent: What emotion does the writer express for the message?
    generator: model-written
  - text: What emotion is the author of the text experiencing?
    step: 1
    parent: What emotion does the writer express for the message?
    generator: model-written
  - text: The writer of the message expresses which emotion?
    step: 1
    parent: What emotion does the writer express for the message?
    generator: model-written
  - text: What is the author's emotion?
    step: 1
    parent: What emotion does the writer express for the message?
    generator: model-written
  - text: What is this message about?
    step: 2
    parent: What emotion does this message express?
    generator: google/flan-t5-base through German
    noisy: true
  - text: How will you be able to use the message?
    step: 2
    parent: How will you feel about the message?
    generator: google/flan-t5-base through French
    noisy: true
  - text: What emotion does the author express for the message?
    step: 2
    parent: What emotion does the writer express for the message?
    generator: google/flan-t5-base through French
  - text: What sentiment does this message express?
    step: 2
    parent: What emotion does this message express?
    generator: google/flan-t5-base through Romanian
