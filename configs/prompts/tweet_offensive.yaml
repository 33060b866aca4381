# Prompts with the generator "paper" are from Gonen et al., Demystifying Prompts in Language Models via Perplexity Estimation.
format: 1
prompts:
  - text: &p1 Is this tweet offensive?
    step: 0
    generator: paper
  - text: &p2 Can the tweet be removed for being offensive?
    step: 0
    generator: paper
  - text: &p3 Is the author’s tweet offensive?
    step: 0
    generator: paper
  - text: &p4 'Task: Identify if the tweet or text is offensive.'
    step: 0
    generator: paper
  - text: &p5 Is this an offensive tweet?
    step: 0
    generator: paper
  - text: If someone said this to you, would you be offended?
    generator: paper
  - text: If someone said that to you, would you be offended?
    generator: paper
  - text: Would you be offended if someone said that to you?
    generator: paper
  - text: Would it offend you if someone said that to you?
    generator: paper
  - text: If someone told you that, would you be offended?
    generator: paper
  - text: Is the tweet above offensive?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is this tweet insulting?
    step: 1
    parent: *p1
    generator: model-written
  - text: Would you call this tweet offensive?
    step: 1
    parent: *p1
    generator: model-written
  - text: Do you find this tweet offensive?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is this post offensive?
    step: 1
    parent: *p1
    generator: model-written
  - text: Does this tweet contain offensive language?
    step: 1
    parent: *p1
    generator: model-written
  - text: Could this tweet offend someone?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is there anything offensive in this tweet?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is this tweet rude or abusive?
    step: 1
    parent: *p1
    generator: model-written
  - text: Would people be offended by this tweet?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is the content of this tweet offensive?
    step: 1
    parent: *p1
    generator: model-written
  - text: Does this tweet come across as offensive?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is this message offensive?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is this tweet likely to cause offense?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is the language in this tweet offensive?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is this tweet offensive or not?
    step: 1
    parent: *p1
    generator: model-written
  - text: Might a reader take offense at this tweet?
    step: 1
    parent: *p1
    generator: model-written
  - text: Does this tweet say something offensive?
    step: 1
    parent: *p1
    generator: model-written
  - text: Could this tweet be taken down for being offensive?
    step: 1
    parent: *p2
    generator: model-written
  - text: Should the tweet be deleted as offensive?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is the tweet offensive enough to be removed?
    step: 1
    parent: *p2
    generator: model-written
  - text: Would a moderator remove this tweet for offensive content?
    step: 1
    parent: *p2
    generator: model-written
  - text: Can this post be deleted because it is offensive?
    step: 1
    parent: *p2
    generator: model-written
  - text: Could the tweet be reported as offensive?
    step: 1
    parent: *p2
    generator: model-written
  - text: Does this tweet deserve removal for offensive language?
    step: 1
    parent: *p2
    generator: model-written
  - text: Should this tweet be flagged as offensive?
    step: 1
    parent: *p2
    generator: model-written
  - text: Would this tweet break a rule against offensive content?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is offensiveness a reason to remove this tweet?
    step: 1
    parent: *p2
    generator: model-written
  - text: May the tweet be taken down on the grounds that it offends?
    step: 1
    parent: *p2
    generator: model-written
  - text: Should a moderator hide this tweet for being offensive?
    step: 1
    parent: *p2
    generator: model-written
  - text: Could this tweet be blocked for abusive language?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is this tweet so offensive that it could be deleted?
    step: 1
    parent: *p2
    generator: model-written
  - text: Would you remove this tweet for being offensive?
    step: 1
    parent: *p2
    generator: model-written
  - text: Can the post be pulled for offending people?
    step: 1
    parent: *p2
    generator: model-written
  - text: Does the tweet qualify for removal as offensive?
    step: 1
    parent: *p2
    generator: model-written
  - text: Might this tweet get banned for its offensive content?
    step: 1
    parent: *p2
    generator: model-written
  - text: Did the author write an offensive tweet?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is the author being offensive in this tweet?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is what the author tweeted offensive?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is the writer's post offensive?
    step: 1
    parent: *p3
    generator: model-written
  - text: Does the author use offensive language?
    step: 1
    parent: *p3
    generator: model-written
  - text: Has the user posted something offensive?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is this user's tweet insulting?
    step: 1
    parent: *p3
    generator: model-written
  - text: Are the author's words offensive?
    step: 1
    parent: *p3
    generator: model-written
  - text: Would you consider the author's tweet offensive?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is the person who tweeted this being offensive?
    step: 1
    parent: *p3
    generator: model-written
  - text: Does the author say anything offensive here?
    step: 1
    parent: *p3
    generator: model-written
  - text: Could the author's tweet offend anyone?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is the tweet by this author offensive?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is the writer of this tweet being abusive?
    step: 1
    parent: *p3
    generator: model-written
  - text: Does the author's message cause offense?
    step: 1
    parent: *p3
    generator: model-written
  - text: Was it offensive of the author to tweet this?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is the author's remark offensive?
    step: 1
    parent: *p3
    generator: model-written
  - text: Can the author's post be seen as offensive?
    step: 1
    parent: *p3
    generator: model-written
  - text: 'Task: Decide whether the tweet is offensive.'
    step: 1
    parent: *p4
    generator: model-written
  - text: 'Task: Determine if this text is offensive.'
    step: 1
    parent: *p4
    generator: model-written
  - text: Identify whether the tweet above is offensive.
    step: 1
    parent: *p4
    generator: model-written
  - text: Decide if this tweet or text is offensive.
    step: 1
    parent: *p4
    generator: model-written
  - text: 'Task: Classify the tweet as offensive or not.'
    step: 1
    parent: *p4
    generator: model-written
  - text: Determine whether this post contains offensive language.
    step: 1
    parent: *p4
    generator: model-written
  - text: Your task is to tell whether the text is offensive.
    step: 1
    parent: *p4
    generator: model-written
  - text: Say whether the tweet is offensive.
    step: 1
    parent: *p4
    generator: model-written
  - text: 'Task: Detect whether the tweet has offensive content.'
    step: 1
    parent: *p4
    generator: model-written
  - text: Judge whether the text above is offensive.
    step: 1
    parent: *p4
    generator: model-written
  - text: Check if this tweet is offensive.
    step: 1
    parent: *p4
    generator: model-written
  - text: Label the tweet according to whether it is offensive.
    step: 1
    parent: *p4
    generator: model-written
  - text: 'Task: State whether this message is offensive.'
    step: 1
    parent: *p4
    generator: model-written
  - text: Read the tweet and decide whether it is offensive.
    step: 1
    parent: *p4
    generator: model-written
  - text: Please indicate if the text is offensive.
    step: 1
    parent: *p4
    generator: model-written
  - text: Assess whether this tweet would offend.
    step: 1
    parent: *p4
    generator: model-written
  - text: 'Question: Is the tweet or text offensive?'
    step: 1
    parent: *p4
    generator: model-written
  - text: Work out whether the tweet is an offensive one.
    step: 1
    parent: *p4
    generator: model-written
  - text: Is this an offensive post?
    step: 1
    parent: *p5
    generator: model-written
  - text: Is this an insulting tweet?
    step: 1
    parent: *p5
    generator: model-written
  - text: Is this an example of an offensive tweet?
    step: 1
    parent: *p5
    generator: model-written
  - text: Would this count as an offensive tweet?
    step: 1
    parent: *p5
    generator: model-written
  - text: Is the above an offensive message?
    step: 1
    parent: *p5
    generator: model-written
  - text: Is this an abusive tweet?
    step: 1
    parent: *p5
    generator: model-written
  - text: Would you classify this as an offensive tweet?
    step: 1
    parent: *p5
    generator: model-written
  - text: Is this a tweet that offends?
    step: 1
    parent: *p5
    generator: model-written
  - text: Is this an offensive thing to tweet?
    step: 1
    parent: *p5
    generator: model-written
  - text: Do you think this is an offensive tweet?
    step: 1
    parent: *p5
    generator: model-written
  - text: Is this the kind of tweet that people find offensive?
    step: 1
    parent: *p5
    generator: model-written
  - text: Can this be described as an offensive tweet?
    step: 1
    parent: *p5
    generator: model-written
  - text: Is this an offensive comment?
    step: 1
    parent: *p5
    generator: model-written
  - text: Should this be considered an offensive tweet?
    step: 1
    parent: *p5
    generator: model-written
  - text: Is this a tweet with offensive content?
    step: 1
    parent: *p5
    generator: model-written
  - text: Does this qualify as an offensive post?
    step: 1
    parent: *p5
    generator: model-written
  - text: Would most readers see this as an offensive tweet?
    step: 1
    parent: *p5
    generator: model-written
  - text: Is this an offensive statement?
    step: 1
    parent: *p5
    generator: model-written
  - text: Can the tweet be interpreted because it's obscene?
    step: 2
    parent: *p2
    generator: google/flan-t5-base through German
    noisy: true
  - text: Is the tweet from the author offensive?
    step: 2
    parent: *p3
    generator: google/flan-t5-base through German
  - text: 'Task: Identification if Tweet or Text is open.'
    step: 2
    parent: *p4
    generator: google/flan-t5-base through German
    noisy: true
  - text: Is this obnoxious tweet to the public?
    step: 2
    parent: *p5
    generator: google/flan-t5-base through German
    noisy: true
  - text: It's offensive?
    step: 2
    parent: *p1
    generator: google/flan-t5-base through Romanian
  - text: Can the tweet be removed to be offensive?
    step: 2
    parent: *p2
    generator: google/flan-t5-base through Romanian
  - text: 'Task: Identifies whether tweet or text is offensive.'
    step: 2
    parent: *p4
    generator: google/flan-t5-base through Romanian
  - text: It's an offensive tweet?
    step: 2
    parent: *p5
    generator: google/flan-t5-base through Romanian
