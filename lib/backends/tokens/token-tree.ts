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

/** Texts that start alike share their nodes. A node stands for the text from its first token down to it. */
export class TokenTree {
  /** The empty text, which holds no token. A text's first token follows nothing, and so has no edge. */
  static readonly ROOT = 0;
  private readonly tokens = [NONE];
  private readonly parents = [NONE];
  private readonly lengths = [0];
  private readonly firstChild = [NONE];
  private readonly nextSibling = [NONE];
  private readonly wanted = [false];

  /** The tokens of a node's text. */
  length(node: number): number {
    return this.lengths[node];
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

  /** Asks for the log-probabilities of the last `count` tokens of a node's text. */
  want(node: number, count: number): void {
    for (; count > 0 && this.lengths[node] > 1; count--, node = this.parents[node]) this.wanted[node] = true;
  }

  /** Asks for those of all tokens. */
  wantAll(): void {
    this.lengths.forEach((length, node) => (this.wanted[node] = length > 1));
  }

  /** Only the nodes that the wanted tokens follow. */
  flatten(): FlatTree {
    const { length: size } = this.tokens;
    const read = new Uint8Array(size);
    // A child is always added after its parent.
    for (let node = size - 1; node > 0; node--)
      if (this.wanted[node] || read[node]) read[this.parents[node]] = 1;
    const [order, edgeNodes, targets]: number[][] = [[], [], []];
    const indexes = new Int32Array(size).fill(NONE);
    const stack = [TokenTree.ROOT];
    for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
      if (node !== TokenTree.ROOT) indexes[node] = order.push(node) - 1;
      for (let child = this.firstChild[node]; child !== NONE; child = this.nextSibling[child]) {
        if (read[child]) stack.push(child);
        if (!this.wanted[child]) continue;
        edgeNodes.push(indexes[node]);
        targets.push(child);
      }
    }
    const ends = new Int32Array(order.length).map((_, index) => index + 1);
    for (let index = order.length - 1; index > 0; index--) {
      const parent = indexes[this.parents[order[index]]];
      if (parent !== NONE) ends[parent] = Math.max(ends[parent], ends[index]);
    }
    const [nodes, edgeTargets] = [Int32Array.from(order), Int32Array.from(targets)];
    return {
      tokens: nodes.map((node) => this.tokens[node]),
      depths: nodes.map((node) => this.lengths[node] - 1),
      ends,
      edgeNodes: Int32Array.from(edgeNodes),
      edgeTokens: edgeTargets.map((node) => this.tokens[node]),
      edgeTargets,
    };
  }

  /** For every node, the sum of the edges' values along its text. */
  totals(flat: FlatTree, edgeValues: Float32Array | Uint8Array): Float64Array {
    const totals = new Float64Array(this.tokens.length);
    flat.edgeTargets.forEach((node, edge) => (totals[node] = edgeValues[edge]));
    for (let node = 1; node < totals.length; node++) totals[node] += totals[this.parents[node]];
    return totals;
  }

  private addChild(parent: number, token: number): number {
    const child = this.tokens.push(token) - 1;
    this.parents.push(parent);
    this.lengths.push(this.lengths[parent] + 1);
    this.firstChild.push(NONE);
    this.nextSibling.push(this.firstChild[parent]);
    this.firstChild[parent] = child;
    this.wanted.push(false);
    return child;
  }
}
