# CoLA (Warstadt, Singh and Bowman, 2018). Its test split has no labels.
name: cola
data: { hub: nyu-mll/glue, config: cola, split: validation, text: sentence }
labels: { unacceptable: 'no', acceptable: 'yes' }
prompts: ../prompts/cola.yaml
