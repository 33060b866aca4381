# AG News (Gulli; Zhang, Zhao and LeCun, 2015).
name: ag_news
data: { hub: fancyzhx/ag_news, split: test }
labels: { World: World, Sports: Sports, Business: Business, Sci/Tech: Technology }
prompts: ../prompts/ag_news.yaml
