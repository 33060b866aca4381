# OffensEval (Zampieri et al., 2019), as in TweetEval (Barbieri et al., 2020).
# Its test split has fewer than the paper's 1,000 examples.
name: tweet_offensive
data: { hub: cardiffnlp/tweet_eval, config: offensive, split: validation }
labels: { non-offensive: 'no', offensive: 'yes' }
prompts: ../prompts/tweet_offensive.yaml
