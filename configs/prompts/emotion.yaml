# Prompts with the generator "paper" are from Gonen et al., Demystifying Prompts in Language Models via Perplexity Estimation.
format: 1
prompts:
  - text: &p1 What is the emotion expressed in this message?
    step: 0
    generator: paper
  - text: &p2 What emotion does this message express?
    step: 0
    generator: paper
  - text: &p3 How will you feel about the message?
    step: 0
    generator: paper
  - text: &p4 What emotion does the writer express for the message?
    step: 0
    generator: paper
  - text: How do you feel when you hear this message?
    generator: paper
  - text: What is the writer’s emotional reaction to this news?
    generator: paper
  - text: How does this message make you feel?
    generator: paper
  - text: How do you feel about this message?
    generator: paper
  - text: What is the feeling expressed in this message?
    step: 1
    parent: *p1
    generator: model-written
  - text: Which emotion is shown in this message?
    step: 1
    parent: *p1
    generator: model-written
  - text: What emotion is conveyed in the text above?
    step: 1
    parent: *p1
    generator: model-written
  - text: What is the emotion behind this message?
    step: 1
    parent: *p1
    generator: model-written
  - text: What is the main emotion in this message?
    step: 1
    parent: *p1
    generator: model-written
  - text: Which feeling is present in this text?
    step: 1
    parent: *p1
    generator: model-written
  - text: What is the emotional tone of this message?
    step: 1
    parent: *p1
    generator: model-written
  - text: What emotion can be found in this post?
    step: 1
    parent: *p1
    generator: model-written
  - text: What is the mood of this message?
    step: 1
    parent: *p1
    generator: model-written
  - text: Which emotion is being expressed here?
    step: 1
    parent: *p1
    generator: model-written
  - text: What kind of emotion is contained in the message?
    step: 1
    parent: *p1
    generator: model-written
  - text: Identify the emotion expressed in this message.
    step: 1
    parent: *p1
    generator: model-written
  - text: What is the dominant feeling in this sentence?
    step: 1
    parent: *p1
    generator: model-written
  - text: Which of these emotions is expressed in the message?
    step: 1
    parent: *p1
    generator: model-written
  - text: What emotion is reflected in these words?
    step: 1
    parent: *p1
    generator: model-written
  - text: What is the underlying emotion of this text?
    step: 1
    parent: *p1
    generator: model-written
  - text: Can you name the emotion in this message?
    step: 1
    parent: *p1
    generator: model-written
  - text: What feeling is described in the message above?
    step: 1
    parent: *p1
    generator: model-written
  - text: Which emotion is strongest in this message?
    step: 1
    parent: *p1
    generator: model-written
  - text: What emotion is communicated in this statement?
    step: 1
    parent: *p1
    generator: model-written
  - text: How would you describe the emotion in this message?
    step: 1
    parent: *p1
    generator: model-written
  - text: What is the emotion of this message?
    step: 1
    parent: *p1
    generator: model-written
  - text: In this message, what emotion is on display?
    step: 1
    parent: *p1
    generator: model-written
  - text: Which emotion does this message convey?
    step: 1
    parent: *p2
    generator: model-written
  - text: What feeling does this message express?
    step: 1
    parent: *p2
    generator: model-written
  - text: What emotion does the text above show?
    step: 1
    parent: *p2
    generator: model-written
  - text: This message expresses which emotion?
    step: 1
    parent: *p2
    generator: model-written
  - text: What feeling does this post communicate?
    step: 1
    parent: *p2
    generator: model-written
  - text: Which emotion does this sentence suggest?
    step: 1
    parent: *p2
    generator: model-written
  - text: What emotion does this message carry?
    step: 1
    parent: *p2
    generator: model-written
  - text: What mood does this message convey?
    step: 1
    parent: *p2
    generator: model-written
  - text: What emotion comes through in this message?
    step: 1
    parent: *p2
    generator: model-written
  - text: Which feeling do these words reveal?
    step: 1
    parent: *p2
    generator: model-written
  - text: What emotion does this text point to?
    step: 1
    parent: *p2
    generator: model-written
  - text: What kind of feeling does the message get across?
    step: 1
    parent: *p2
    generator: model-written
  - text: Which emotion best describes this message?
    step: 1
    parent: *p2
    generator: model-written
  - text: What emotion does this statement reflect?
    step: 1
    parent: *p2
    generator: model-written
  - text: Name the emotion that this message expresses.
    step: 1
    parent: *p2
    generator: model-written
  - text: Which emotion matches this message?
    step: 1
    parent: *p2
    generator: model-written
  - text: What emotional state does this message indicate?
    step: 1
    parent: *p2
    generator: model-written
  - text: What does this message express emotionally?
    step: 1
    parent: *p2
    generator: model-written
  - text: Which emotion would you associate with this message?
    step: 1
    parent: *p2
    generator: model-written
  - text: What emotion does this message seem to express?
    step: 1
    parent: *p2
    generator: model-written
  - text: Choose the emotion that this text conveys.
    step: 1
    parent: *p2
    generator: model-written
  - text: What feeling does the message give voice to?
    step: 1
    parent: *p2
    generator: model-written
  - text: Which emotion label fits this message?
    step: 1
    parent: *p2
    generator: model-written
  - text: How would you feel about this message?
    step: 1
    parent: *p3
    generator: model-written
  - text: What would you feel on reading the message?
    step: 1
    parent: *p3
    generator: model-written
  - text: How will this message make you feel?
    step: 1
    parent: *p3
    generator: model-written
  - text: What emotion will you feel after reading this?
    step: 1
    parent: *p3
    generator: model-written
  - text: What feeling does the message leave you with?
    step: 1
    parent: *p3
    generator: model-written
  - text: How would you react emotionally to this message?
    step: 1
    parent: *p3
    generator: model-written
  - text: What emotion does the message stir in you?
    step: 1
    parent: *p3
    generator: model-written
  - text: If you received this message, how would you feel?
    step: 1
    parent: *p3
    generator: model-written
  - text: What will you feel when you read the message?
    step: 1
    parent: *p3
    generator: model-written
  - text: Which emotion does this message evoke?
    step: 1
    parent: *p3
    generator: model-written
  - text: How does reading this make you feel?
    step: 1
    parent: *p3
    generator: model-written
  - text: What would your emotional response to the message be?
    step: 1
    parent: *p3
    generator: model-written
  - text: What feeling does this message bring out in you?
    step: 1
    parent: *p3
    generator: model-written
  - text: How are you going to feel about this text?
    step: 1
    parent: *p3
    generator: model-written
  - text: Which emotion would this message cause in a reader?
    step: 1
    parent: *p3
    generator: model-written
  - text: What do you feel when you see this message?
    step: 1
    parent: *p3
    generator: model-written
  - text: How might someone feel after reading this message?
    step: 1
    parent: *p3
    generator: model-written
  - text: What is your feeling about the message above?
    step: 1
    parent: *p3
    generator: model-written
  - text: Describe how the message makes you feel.
    step: 1
    parent: *p3
    generator: model-written
  - text: Which feeling would these words give you?
    step: 1
    parent: *p3
    generator: model-written
  - text: How would a reader feel about the message?
    step: 1
    parent: *p3
    generator: model-written
  - text: After reading the message, which emotion do you have?
    step: 1
    parent: *p3
    generator: model-written
  - text: What emotion would you experience if you got this message?
    step: 1
    parent: *p3
    generator: model-written
  - text: What emotion does the author express in this message?
    step: 1
    parent: *p4
    generator: model-written
  - text: How does the writer of this message feel?
    step: 1
    parent: *p4
    generator: model-written
  - text: What is the writer feeling?
    step: 1
    parent: *p4
    generator: model-written
  - text: Which emotion is the author showing?
    step: 1
    parent: *p4
    generator: model-written
  - text: What feeling does the writer convey in the message?
    step: 1
    parent: *p4
    generator: model-written
  - text: What is the emotional state of the writer?
    step: 1
    parent: *p4
    generator: model-written
  - text: How is the person who wrote this feeling?
    step: 1
    parent: *p4
    generator: model-written
  - text: Which emotion did the writer put into this message?
    step: 1
    parent: *p4
    generator: model-written
  - text: What emotion is the sender expressing?
    step: 1
    parent: *p4
    generator: model-written
  - text: What was the author feeling when writing this?
    step: 1
    parent: *p4
    generator: model-written
  - text: What mood is the writer in?
    step: 1
    parent: *p4
    generator: model-written
  - text: Which feeling does the author share in this post?
    step: 1
    parent: *p4
    generator: model-written
  - text: What emotion does the speaker reveal?
    step: 1
    parent: *p4
    generator: model-written
  - text: Judging by the message, how does its writer feel?
    step: 1
    parent: *p4
    generator: model-written
  - text: What emotion is the writer trying to communicate?
    step: 1
    parent: *p4
    generator: model-written
  - text: Which emotion best describes the author of this message?
    step: 1
    parent: *p4
    generator: model-written
  - text: What does the writer feel in this message?
    step: 1
    parent: *p4
    generator: model-written
  - text: Identify the emotion that the writer expresses.
    step: 1
    parent: *p4
    generator: model-written
  - text: What feeling lies behind the writer's words?
    step: 1
    parent: *p4
    generator: model-written
  - text: What emotion is the author of the text experiencing?
    step: 1
    parent: *p4
    generator: model-written
  - text: How does the sender seem to feel?
    step: 1
    parent: *p4
    generator: model-written
  - text: The writer of the message expresses which emotion?
    step: 1
    parent: *p4
    generator: model-written
  - text: What is the author's emotion?
    step: 1
    parent: *p4
    generator: model-written
  - text: What is the emotion in this message?
    step: 2
    parent: *p1
    generator: google/flan-t5-base through German
  - text: What is this message about?
    step: 2
    parent: *p2
    generator: google/flan-t5-base through German
    noisy: true
  - text: How do you feel about the message?
    step: 2
    parent: *p3
    generator: google/flan-t5-base through German
  - text: What emotion does the writer speak to the message?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through German
    noisy: true
  - text: What emotion expresses this message?
    step: 2
    parent: *p2
    generator: google/flan-t5-base through French
  - text: How will you be able to use the message?
    step: 2
    parent: *p3
    generator: google/flan-t5-base through French
    noisy: true
  - text: What emotion does the author express for the message?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through French
  - text: What is the sentiment expressed in this message?
    step: 2
    parent: *p1
    generator: google/flan-t5-base through Romanian
  - text: What sentiment does this message express?
    step: 2
    parent: *p2
    generator: google/flan-t5-base through Romanian
  - text: How will the sentiment be about the message?
    step: 2
    parent: *p3
    generator: google/flan-t5-base through Romanian
  - text: What sentiment does he express for the message?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through Romanian
