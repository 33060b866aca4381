# The seeds of ../imdb.yaml, which are Gonen et al.'s, and those of its own paraphrases and backtranslations whose
# SHA-256 comes first. Each names its seed as its parent.
format: 1
prompts:
  - text: This movie review expresses what sentiment?
    step: 0
    generator: paper
  - text: Did the reviewer find this movie good or bad?
    step: 0
    generator: paper
  - text: Is this review positive or negative?
    step: 0
    generator: paper
  - text: How does the viewer feel about the movie?
    step: 0
    generator: paper
  - text: What sentiment does the writer express for the movie?
    step: 0
    generator: paper
  - text: What sentiment is expressed for the movie?
    step: 0
    generator: paper
  - text: What is the sentiment expressed in this text?
    step: 0
    generator: paper
  - text: Did the reviewer enjoy the movie?
    step: 0
    generator: paper
  - text: What is the sentiment expressed by the reviewer for the movie?
    step: 0
    generator: paper
  - text: How does the reviewer feel about the movie?
    step: 0
    generator: paper
  - text: This review of the film conveys what feeling?
    step: 1
    parent: This movie review expresses what sentiment?
    generator: model-written
  - text: What attitude does this film review show?
    step: 1
    parent: This movie review expresses what sentiment?
    generator: model-written
  - text: What is the tone of the movie review above?
    step: 1
    parent: This movie review expresses what sentiment?
    generator: model-written
  - text: Which opinion does this movie review convey?
    step: 1
    parent: This movie review expresses what sentiment?
    generator: model-written
  - text: The review above expresses which sentiment about the film?
    step: 1
    parent: This movie review expresses what sentiment?
    generator: model-written
  - text: Was the movie good or bad, according to the reviewer?
    step: 1
    parent: Did the reviewer find this movie good or bad?
    generator: model-written
  - text: Classify this review as positive or negative.
    step: 1
    parent: Is this review positive or negative?
    generator: model-written
  - text: Overall, is the review negative or positive?
    step: 1
    parent: Is this review positive or negative?
    generator: model-written
  - text: How did the movie leave the viewer feeling?
    step: 1
    parent: How does the viewer feel about the movie?
    generator: model-written
  - text: What is the writer's attitude to the movie?
    step: 1
    parent: What sentiment does the writer express for the movie?
    generator: model-written
  - text: What opinion of the film does the author express?
    step: 1
    parent: What sentiment does the writer express for the movie?
    generator: model-written
  - text: Which feeling toward the movie does the writer share?
    step: 1
    parent: What sentiment does the writer express for the movie?
    generator: model-written
  - text: What sentiment is shown toward the film?
    step: 1
    parent: What sentiment is expressed for the movie?
    generator: model-written
  - text: Which feeling is expressed about the movie?
    step: 1
    parent: What sentiment is expressed for the movie?
    generator: model-written
  - text: How is the movie judged here?
    step: 1
    parent: What sentiment is expressed for the movie?
    generator: model-written
  - text: Which sentiment does the text above convey?
    step: 1
    parent: What is the sentiment expressed in this text?
    generator: model-written
  - text: What is the overall tone of this text?
    step: 1
    parent: What is the sentiment expressed in this text?
    generator: model-written
  - text: Did the reviewer like the film?
    step: 1
    parent: Did the reviewer enjoy the movie?
    generator: model-written
  - text: Was the movie enjoyable for the reviewer?
    step: 1
    parent: Did the reviewer enjoy the movie?
    generator: model-written
  - text: Was the reviewer pleased with the film?
    step: 1
    parent: Did the reviewer enjoy the movie?
    generator: model-written
  - text: Do you think the reviewer liked this movie?
    step: 1
    parent: Did the reviewer enjoy the movie?
    generator: model-written
  - text: What sentiment does the reviewer express about the film?
    step: 1
    parent: What is the sentiment expressed by the reviewer for the movie?
    generator: model-written
  - text: What is the reviewer's sentiment toward the movie?
    step: 1
    parent: What is the sentiment expressed by the reviewer for the movie?
    generator: model-written
  - text: What opinion does the critic express of this film?
    step: 1
    parent: What is the sentiment expressed by the reviewer for the movie?
    generator: model-written
  - text: What are the reviewer's feelings toward the film?
    step: 1
    parent: How does the reviewer feel about the movie?
    generator: model-written
  - text: Is this amendment positive or negative?
    step: 2
    parent: Is this review positive or negative?
    generator: google/flan-t5-base through German
    noisy: true
  - text: What kind of mood does the writer speak for the film?
    step: 2
    parent: What sentiment does the writer express for the movie?
    generator: google/flan-t5-base through German
  - text: What sentiment is expressed for the film?
    step: 2
    parent: What sentiment is expressed for the movie?
    generator: google/flan-t5-base through French
  - text: This review expresses the sentiment?
    step: 2
    parent: This movie review expresses what sentiment?
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: -he enjoyed the criticism of this one?
    step: 2
    parent: Did the reviewer enjoy the movie?
    generator: google/flan-t5-base through Romanian
    noisy: true
