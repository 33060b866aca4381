# The seeds of ../tweet_offensive.yaml, which are Gonen et al.'s, and those of its own paraphrases and backtranslations whose
# SHA-256 comes first. Each names its seed as its parent.
format: 1
prompts:
  - text: Is this tweet offensive?
    step: 0
    generator: paper
  - text: Can the tweet be removed for being offensive?
    step: 0
    generator: paper
  - text: Is the author’s tweet offensive?
    step: 0
    generator: paper
  - text: 'Task: Identify if the tweet or text is offensive.'
    step: 0
    generator: paper
  - text: Is this an offensive tweet?
    step: 0
    generator: paper
  - text: Is this tweet insulting?
    step: 1
    parent: Is this tweet offensive?
    generator: model-written
  - text: Would you call this tweet offensive?
    step: 1
    parent: Is this tweet offensive?
    generator: model-written
  - text: Is there anything offensive in this tweet?
    step: 1
    parent: Is this tweet offensive?
    generator: model-written
  - text: Is this tweet rude or abusive?
    step: 1
    parent: Is this tweet offensive?
    generator: model-written
  - text: Is this tweet likely to cause offense?
    step: 1
    parent: Is this tweet offensive?
    generator: model-written
  - text: Might a reader take offense at this tweet?
    step: 1
    parent: Is this tweet offensive?
    generator: model-written
  - text: Would a moderator remove this tweet for offensive content?
    step: 1
    parent: Can the tweet be removed for being offensive?
    generator: model-written
  - text: Could the tweet be reported as offensive?
    step: 1
    parent: Can the tweet be removed for being offensive?
    generator: model-written
  - text: Does this tweet deserve removal for offensive language?
    step: 1
    parent: Can the tweet be removed for being offensive?
    generator: model-written
  - text: Should this tweet be flagged as offensive?
    step: 1
    parent: Can the tweet be removed for being offensive?
    generator: model-written
  - text: May the tweet be taken down on the grounds that it offends?
    step: 1
    parent: Can the tweet be removed for being offensive?
    generator: model-written
  - text: Could this tweet be blocked for abusive language?
    step: 1
    parent: Can the tweet be removed for being offensive?
    generator: model-written
  - text: Is this tweet so offensive that it could be deleted?
    step: 1
    parent: Can the tweet be removed for being offensive?
    generator: model-written
  - text: Can the post be pulled for offending people?
    step: 1
    parent: Can the tweet be removed for being offensive?
    generator: model-written
  - text: Did the author write an offensive tweet?
    step: 1
    parent: Is the author’s tweet offensive?
    generator: model-written
  - text: Are the author's words offensive?
    step: 1
    parent: Is the author’s tweet offensive?
    generator: model-written
  - text: Is the person who tweeted this being offensive?
    step: 1
    parent: Is the author’s tweet offensive?
    generator: model-written
  - text: Does the author's message cause offense?
    step: 1
    parent: Is the author’s tweet offensive?
    generator: model-written
  - text: Can the author's post be seen as offensive?
    step: 1
    parent: Is the author’s tweet offensive?
    generator: model-written
  - text: 'Task: Determine if this text is offensive.'
    step: 1
    parent: 'Task: Identify if the tweet or text is offensive.'
    generator: model-written
  - text: Judge whether the text above is offensive.
    step: 1
    parent: 'Task: Identify if the tweet or text is offensive.'
    generator: model-written
  - text: 'Task: State whether this message is offensive.'
    step: 1
    parent: 'Task: Identify if the tweet or text is offensive.'
    generator: model-written
  - text: Is this an example of an offensive tweet?
    step: 1
    parent: Is this an offensive tweet?
    generator: model-written
  - text: Is the above an offensive message?
    step: 1
    parent: Is this an offensive tweet?
    generator: model-written
  - text: Is this an offensive thing to tweet?
    step: 1
    parent: Is this an offensive tweet?
    generator: model-written
  - text: Should this be considered an offensive tweet?
    step: 1
    parent: Is this an offensive tweet?
    generator: model-written
  - text: Is this a tweet with offensive content?
    step: 1
    parent: Is this an offensive tweet?
    generator: model-written
  - text: Does this qualify as an offensive post?
    step: 1
    parent: Is this an offensive tweet?
    generator: model-written
  - text: Would most readers see this as an offensive tweet?
    step: 1
    parent: Is this an offensive tweet?
    generator: model-written
  - text: Is this an offensive statement?
    step: 1
    parent: Is this an offensive tweet?
    generator: model-written
  - text: Can the tweet be interpreted because it's obscene?
    step: 2
    parent: Can the tweet be removed for being offensive?
    generator: google/flan-t5-base through German
    noisy: true
  - text: 'Task: Identification if Tweet or Text is open.'
    step: 2
    parent: 'Task: Identify if the tweet or text is offensive.'
    generator: google/flan-t5-base through German
    noisy: true
  - text: Is this obnoxious tweet to the public?
    step: 2
    parent: Is this an offensive tweet?
    generator: google/flan-t5-base through German
    noisy: true
  - text: It's offensive?
    step: 2
    parent: Is this tweet offensive?
    generator: google/flan-t5-base through Romanian
  - text: 'Task: Identifies whether tweet or text is offensive.'
    step: 2
    parent: 'Task: Identify if the tweet or text is offensive.'
    generator: google/flan-t5-base through Romanian
