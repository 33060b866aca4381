# The prompts that `select` ranks when it is given none. Model-written, to suit any classification task.
format: 1
prompts:
  - { text: 'What is this text about?', step: 0 }
  - { text: 'What is this about?', step: 0 }
  - { text: 'What is the topic of this text?', step: 0 }
  - { text: 'Which category does this text belong to?', step: 0 }
  - { text: 'Which category fits best?', step: 0 }
  - { text: 'Which label best describes this text?', step: 0 }
  - { text: 'What label best describes this?', step: 0 }
  - { text: 'Which of these best describes the text above?', step: 0 }
  - { text: 'How would you classify this text?', step: 0 }
  - { text: 'How would you describe this?', step: 0 }
  - { text: 'What kind of text is this?', step: 0 }
  - { text: 'What type of message is this?', step: 0 }
  - { text: 'Classify the text above.', step: 0 }
  - { text: 'Choose the best label for this text.', step: 0 }
  - { text: 'Pick the category that best fits the text.', step: 0 }
  - { text: 'Assign this text to one of the following categories.', step: 0 }
  - { text: 'Read the text above and choose the option that describes it best.', step: 0 }
  - { text: 'Which of the following is the best description of this text?', step: 0 }
  - { text: 'Which one of the following categories does this belong to?', step: 0 }
  - { text: 'Question: What is the best label for the text above?', step: 0 }
  - { text: 'Question: Which of the following best describes this passage?', step: 0 }
  - { text: 'Select the correct answer from the following options.', step: 0 }
  - { text: 'In one word, what is this?', step: 0 }
  - { text: 'If you had to put this text in a category, which one would it be?', step: 0 }
