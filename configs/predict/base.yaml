# The prompts that `predict` tries on a base model. Model-written, to suit any classification task.
format: 1
prompts:
  - template: "{input}\nTopic:"
  - template: "{input}\nCategory:"
  - template: "{input}\nLabel:"
  - template: "{input}\nThis text is about"
  - template: "{input}\nIn one word, this is"
  - template: "{input}\nThe category of this text is"
  - template: "{input}\nThis is an example of"
  - template: "{input}\nOverall, it is"
