/* SPDX-License-Identifier: GPL-2.0 */
/* Tables that the linker gathers, so that an entry is listed nowhere. */
#ifndef QC_BASE_LINKED_H
#define QC_BASE_LINKED_H

/*
 * Begins the definition of @name, a constant struct @tag, and puts a pointer to it in the
 * section @table. That lies between the symbols __start_TABLE and __stop_TABLE.
 */
#define QC_LINKED(table, tag, name)                                                             \
	static const struct tag name;                                                           \
	static const struct tag *name##_entry __attribute__((used, section(#table))) = &(name); \
	static const struct tag name

#endif /* QC_BASE_LINKED_H */
