// No GPU is needed: a stand-in for torch says what the real one says on such machines.
import { describe, expect, test, vi } from 'vitest';
import { checkMachine } from '../../client/doctor/machine.js';
import { faultyEngine } from '../support/engine.js';
import { workspace } from '../support/workspace.js';

const ARCHITECTURES = ['sm_75', 'sm_80', 'sm_90', 'sm_120', 'compute_120'];

/** A machine with NVIDIA's driver, on which PyTorch finds a card of this capability or gives this warning. */
const machine = ({ capability = [9, 0], warning = '' }) => `
import sys, warnings
from unittest.mock import MagicMock
from spellsweep_engine import devices
devices.DRIVER_FILES = (os.devnull,)
torch = sys.modules["torch"] = MagicMock()
torch.version.cuda = "13.2"
torch.backends.mps.is_available = lambda: False
torch.cuda.is_available = lambda: ${warning ? `bool(warnings.warn("${warning}"))` : 'True'}
torch.cuda.device_count = lambda: 1
torch.cuda.get_device_name = lambda index: "Card"
torch.cuda.get_device_capability = lambda index: (${capability.join(', ')})
torch.cuda.get_arch_list = lambda: ${JSON.stringify(ARCHITECTURES)}
from spellsweep_engine.session import Session
Session.describe = lambda self, model: {"parameters": 1, "dtype": None}
Session.describe_chats = lambda self, model, chats: {"templates": [], "rendered": [], "specialTokens": []}
Session.tokenizer_changes = lambda self, model: {}
Session.stored_dtype = lambda self, model: "bfloat16"
Session.weights_room = lambda self: 1 << 33`;

const OLD_DRIVER = machine({
  warning: 'The NVIDIA driver on your system is too old (found version 12020). Update.',
});

const model = () => ({ id: './model', folder: workspace({ 'config.json': {} }), pool: 'default' });

async function doctorOn(fault) {
  vi.stubEnv('ENGINE_FAULT', fault);
  return (await checkMachine()).find(({ name }) => name === 'GPU');
}

describe('a card that is not used', () => {
  test('is reported once, with the reason, and fails doctor', async () => {
    const { engine, warnings } = faultyEngine(OLD_DRIVER);
    for (const each of [model(), model()])
      expect(await engine.pin(each)).toMatchObject({ device: 'cpu', dtype: 'float32' });
    const reason = expect.stringMatching(/can't use .*GPU.*driver for CUDA 13\.2 \(.*too old/);
    expect(warnings).toEqual([reason]);
    expect(await doctorOn(OLD_DRIVER)).toMatchObject({ ok: false, detail: reason });
  });

  test('is reported where it has no driver', async () => {
    const cards = workspace({ '0000:01:00.0/vendor': '0x10de\n', '0000:01:00.0/class': '0x030200\n' });
    const { engine, warnings } = faultyEngine(`
from spellsweep_engine import devices
devices.DRIVER_FILES, devices.PCI_DEVICES = (), devices.Path("${cards}")`);
    await engine.environment();
    expect(warnings).toEqual([expect.stringContaining('its driver is not loaded')]);
  });

  test('is reported where a worker was given it', async () => {
    const { engine, warnings } = faultyEngine('', { CUDA_VISIBLE_DEVICES: '99' });
    await engine.environment();
    expect(warnings).toEqual([expect.stringContaining("can't use GPU 99")]);
  });

  test.each([{ SPELLSWEEP_DEVICE: 'cpu' }, { CUDA_VISIBLE_DEVICES: '' }])(
    'is no fault with %o',
    async (env) => {
      const { engine, warnings } = faultyEngine(OLD_DRIVER, env);
      expect(await engine.environment()).toMatchObject({ device: 'cpu' });
      expect(warnings).toEqual([]);
    },
  );
});

test.each([
  [7, 0],
  [10, 0],
])('a card of capability %i.%i, for which there are no kernels, fails for good', async (...capability) => {
  const fault = machine({ capability });
  const reason = expect.stringContaining(`the Card is an sm_${capability.join('')} card`);
  const pinning = faultyEngine(fault).engine.pin(model());
  await expect(pinning).rejects.toMatchObject({ name: 'PermanentError', message: reason });
  expect(await doctorOn(fault)).toMatchObject({ ok: false, detail: reason });
});

test.each([
  [8, 9],
  [13, 0],
])("a card of capability %i.%i is used, in the weights' own dtype", async (...capability) => {
  const { engine, warnings } = faultyEngine(machine({ capability }));
  vi.spyOn(engine, 'load').mockResolvedValue({ rounding: 0.01 });
  expect(await engine.pin(model())).toMatchObject({ device: 'cuda', dtype: 'bfloat16' });
  expect(warnings).toEqual([]);
});

test('SPELLSWEEP_DEVICE=cuda without a usable card fails for good', async () => {
  const { engine } = faultyEngine(OLD_DRIVER, { SPELLSWEEP_DEVICE: 'cuda' });
  await expect(engine.environment()).rejects.toMatchObject({ name: 'PermanentError' });
});
