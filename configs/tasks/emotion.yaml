# Emotion (Saravia et al., 2018).
name: emotion
data: { hub: dair-ai/emotion, config: split, split: test }
labels: [sadness, joy, love, anger, fear, surprise]
prompts: ../prompts/emotion.yaml
