/* SPDX-License-Identifier: GPL-2.0 */
/* One run of traffic: when each frame is offered, and when the run is over. */
#ifndef LAB_RUN_H
#define LAB_RUN_H

#include "source.h"

/* Takes over the source. Calls done() when the driver has the last frame. */
void run_start(struct port *port, struct source *source, void (*done)(void *opaque), void *opaque);

/* Ends the port's run, if it has one. */
void run_stop(struct port *port);

#endif
