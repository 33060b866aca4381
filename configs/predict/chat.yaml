# The prompts that `predict` tries on a chat model. Model-written, to suit any classification task.
format: 1
prompts:
  - template: "{input}\n\nWhat is the topic?"
  - template: "{input}\n\nGive this text a category."
  - template: "{input}\n\nDescribe this text in one word."
  - template: "{input}\n\nWhat is the sentiment?"
  - template: "{input}\n\nWhat is this about? Answer in a word or two."
  - template: "{input}\n\nWhich label fits best: {choices}?"
  - template: "{input}\n\nClassify this text as one of: {choices}."
