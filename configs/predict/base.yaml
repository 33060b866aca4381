# The prompts that `predict` tries on a base model. Model-written, to suit any classification task.
format: 1
prompts:
  - template: "{input}\nTopic:"
  - template: "{input}\nCategory:"
  - template: "{input}\nTags:"
  - template: "{input}\nSentiment:"
  - template: "{input}\nIn one word, this is"
  - template: "{input}\nThis text is about"
  - template: "{input}\nType:"
  - template: "{input}\nFiled under"
  - template: "{input}\nThis is an example of"
  - template: "{input}\nThe writer feels"
  - template: "{input}\nOverall, it is"
