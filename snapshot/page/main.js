// The page script's entry point: what a driver can reach, as drivers.Frame describes it.

import { call } from './calls.js';
import { adoptHandlers, adoptListeners } from './controls.js';
import { adoptRoots, shadowCount } from './dom.js';
import { fromScrollStart, pointInFrame } from './geometry.js';
import { vouchFor } from './guard.js';
import { elementOf, keyOf } from './keys.js';

// These expose functions to Go.
import './calendar.js';
import './calm.js';
import './drag.js';
import './dropping.js';
import './durable.js';
import './editing.js';
import './extract.js';
import './fields.js';
import './files.js';
import './find.js';
import './forms.js';
import './gaps.js';
import './handover.js';
import './html.js';
import './inspect.js';
import './diagnostics.js';
import './leaving.js';
import './listings.js';
import './lists.js';
import './looks.js';
import './model.js';
import './overlay.js';
import './paging.js';
import './person.js';
import './platform.js';
import './pointer.js';
import './printing.js';
import './selection.js';
import './situation.js';
import './subject.js';
import './spreading.js';
import './storage.js';
import './typing.js';
import './watch.js';

export default {
  call, element: elementOf, keyOf, shadowCount, adoptRoots, adoptListeners, adoptHandlers, vouchFor, pointInFrame, fromScrollStart,
};
