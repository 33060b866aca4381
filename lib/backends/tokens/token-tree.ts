/** A tree as the engine takes it: only the nodes that have children, since nobody reads a last token's output. */
export interface FlatTree {
  /** In depth-first order. */
  tokens: Int32Array;
  depths: Int32Array;
  /** One past each node's last descendant. */
  ends: Int32Array;
  /** Each edge asks for the log-probability of a token after a node. In node order. */
  edgeNodes: Int32Array;
  edgeTokens: Int32Array;
  /** The `TokenTree` node that each edge leads to. */
  edgeTargets: Int32Array;
  /** Asks for `ScoredTree.top`. */
  wantsTop?: boolean;
}

export interface ScoredTree {
  /** For each edge. */
  logprobs: Float32Array;
  /** For each edge, 1 where its token is the model's top token after its node: the first of them on a tie. */
  top?: Uint8Array;
  /** The tokens that went through the model. */
  tokens: number;
  /** That a slower path was taken, and why. */
  note?: string;
}

const NONE = -1;

/** Texts that start alike share their nodes. A node stands for the text from the start token down to it. */
export class TokenTree {
  static readonly ROOT = 0;
  private readonly tokens: number[];
  private readonly parents = [NONE];
  private readonly depths = [0];
  private readonly firstChild = [NONE];
  private readonly nextSibling = [NONE];

  constructor(startToken: number) {
    this.tokens = [startToken];
  }

  get size(): number {
    return this.tokens.length;
  }

  /** The tokens of a node's text, without the start token. */
  depth(node: number): number {
    return this.depths[node];
  }

  /** The node for `node`'s text followed by `tokens`. */
  extend(node: number, tokens: readonly number[]): number {
    for (const token of tokens) {
      let child = this.firstChild[node];
      while (child !== NONE && this.tokens[child] !== token) child = this.nextSibling[child];
      node = child === NONE ? this.addChild(node, token) : child;
    }
    return node;
  }

  flatten(): FlatTree {
    const order: number[] = [];
    const indexes = new Int32Array(this.size);
    const edgeNodes = new Int32Array(this.size - 1);
    const edgeTargets = new Int32Array(this.size - 1);
    let edges = 0;
    const stack = [TokenTree.ROOT];
    for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
      indexes[node] = order.push(node) - 1;
      for (let child = this.firstChild[node]; child !== NONE; child = this.nextSibling[child]) {
        edgeNodes[edges] = indexes[node];
        edgeTargets[edges++] = child;
        if (this.firstChild[child] !== NONE) stack.push(child);
      }
    }
    const ends = new Int32Array(order.length).map((_, index) => index + 1);
    for (let index = order.length - 1; index > 0; index--) {
      const parent = indexes[this.parents[order[index]]];
      ends[parent] = Math.max(ends[parent], ends[index]);
    }
    const nodes = Int32Array.from(order);
    return {
      tokens: nodes.map((node) => this.tokens[node]),
      depths: nodes.map((node) => this.depths[node]),
      ends,
      edgeNodes,
      edgeTokens: edgeTargets.map((node) => this.tokens[node]),
      edgeTargets,
    };
  }

  /** The log-probability of every node's text, from those of the edges. */
  totals(flat: FlatTree, edgeLogprobs: Float32Array): Float64Array {
    const totals = new Float64Array(this.size);
    flat.edgeTargets.forEach(
      (node, edge) => (totals[node] = totals[this.parents[node]] + edgeLogprobs[edge]),
    );
    return totals;
  }

  private addChild(parent: number, token: number): number {
    const child = this.tokens.push(token) - 1;
    this.parents.push(parent);
    this.depths.push(this.depths[parent] + 1);
    this.firstChild.push(NONE);
    this.nextSibling.push(this.firstChild[parent]);
    this.firstChild[parent] = child;
    return child;
  }
}
