#include "cfi.h"

enum { MOST_REMEMBERED = 2, NO_POSITION = 1 };

// The encodings of numbers, as the Linux Standard Base names them.
enum { DW_EH_PE_udata4 = 0x03, DW_EH_PE_sdata4 = 0x0B, DW_EH_PE_datarel = 0x30 };

// The instructions, as DWARF names them. The last three have their first operand in their low six bits.
enum {
    DW_CFA_nop,
    DW_CFA_set_loc,
    DW_CFA_advance_loc1,
    DW_CFA_advance_loc2,
    DW_CFA_advance_loc4,
    DW_CFA_offset_extended,
    DW_CFA_restore_extended,
    DW_CFA_undefined,
    DW_CFA_same_value,
    DW_CFA_register,
    DW_CFA_remember_state,
    DW_CFA_restore_state,
    DW_CFA_def_cfa,
    DW_CFA_def_cfa_register,
    DW_CFA_def_cfa_offset,
    DW_CFA_def_cfa_expression,
    DW_CFA_expression,
    DW_CFA_offset_extended_sf,
    DW_CFA_def_cfa_sf,
    DW_CFA_def_cfa_offset_sf,
    DW_CFA_val_expression = 0x16,
    DW_CFA_AARCH64_negate_ra_state = 0x2D,
    DW_CFA_GNU_args_size,
    DW_CFA_advance_loc = 0x40,
    DW_CFA_offset = 0x80,
    DW_CFA_restore = 0xC0,
};

typedef struct {
    Range rest;      // what is left of the entry that is being read
    int64_t to_go;   // bytes of code between the instructions so far and the wanted address
    FrameRule *rule; // a register that is saved in a way that is not followed is at NO_POSITION
    FrameRule remembered[MOST_REMEMBERED];
    int32_t first_return_at;
    int16_t data_factor;
    uint8_t code_factor, return_register, address_bytes, depth;
    bool has_extra_data, failed;
} Reader;

// Returns the next bytes as a number, or 0 if the entry has no more.
static uint64_t read_bytes(Reader *reader, uint64_t count) {
    if (count > reader->rest.end - reader->rest.start) {
        reader->failed = true;
        return 0;
    }
    uint64_t number = 0;
    for (uint64_t i = 0; i < count && i < sizeof number; i++) {
        number |= (uint64_t)((const uint8_t *)reader->rest.start)[i] << 8 * i;
    }
    reader->rest.start += count;
    return number;
}

// LEB128. Nothing that matters here needs more than 28 bits.
static int32_t read_number(Reader *reader, bool is_signed) {
    int32_t number = 0;
    for (int shift = 0; shift < 28; shift += 7) {
        int32_t byte = (int32_t)read_bytes(reader, 1);
        number |= (byte & 0x7F) << shift;
        if (byte < 0x80) {
            return is_signed && (byte & 0x40) != 0 ? number - (1 << (shift + 7)) : number;
        }
    }
    reader->failed = true;
    return 0;
}

static int32_t read_offset(Reader *reader, bool is_signed) {
    return (int32_t)((int64_t)read_number(reader, is_signed) * reader->data_factor);
}

static void skip_block(Reader *reader) {
    read_bytes(reader, (uint64_t)read_number(reader, false));
}

static uint8_t read_encoded_size(Reader *reader) {
    uint8_t format = read_bytes(reader, 1) & 0x07;
    reader->failed |= format != 0 && format != 3 && format != 4;
    return format == 3 ? 4 : 8;
}

// An entry begins with its length.
static void open_entry(Reader *reader, Range tables, uintptr_t start) {
    reader->rest = (Range){range_holds(tables, start) ? start : tables.end, tables.end};
    uint64_t length = read_bytes(reader, 4);
    uintptr_t body = reader->rest.start;
    read_bytes(reader, length);
    reader->rest = (Range){body, reader->rest.start};
}

// Reads the head of the entry that several functions share.
static void read_common_head(Reader *reader) {
    read_bytes(reader, 4 + 1); // its id and version
    const char *letters = (const char *)reader->rest.start;
    while (read_bytes(reader, 1) != 0) {
    }
    reader->code_factor = (uint8_t)read_number(reader, false);
    reader->data_factor = (int16_t)read_number(reader, true);
    reader->return_register = (uint8_t)read_number(reader, false);
    reader->address_bytes = 8;
    for (; !reader->failed && *letters != 0; letters++) {
        if (*letters == 'z') {
            reader->has_extra_data = true;
            read_number(reader, false);
        } else if (*letters == 'R') {
            reader->address_bytes = read_encoded_size(reader);
        } else if (*letters == 'P') {
            read_bytes(reader, read_encoded_size(reader));
        } else if (*letters == 'L') {
            read_bytes(reader, 1);
        } else {
            // B and G concern arm64's keys and tags. S marks the frame of a signal, where the walk ends.
            reader->failed |= *letters != 'B' && *letters != 'G';
        }
    }
}

static void set_position(Reader *reader, int32_t saved, int32_t position) {
    if (saved == DWARF_FP) {
        reader->rule->fp_at = position;
    } else if (saved == reader->return_register) {
        reader->rule->return_at = position;
    }
}

static void set_base(Reader *reader, int32_t base) {
    reader->rule->base = base == DWARF_SP ? FROM_SP : base == DWARF_FP ? FROM_FP : FROM_NOWHERE;
}

// Runs an instruction that says where a register has been saved.
static void run_on_register(Reader *reader, uint8_t instruction, int32_t saved) {
    int32_t position = NO_POSITION;
    if (instruction == DW_CFA_offset_extended || instruction == DW_CFA_offset_extended_sf) {
        position = read_offset(reader, instruction == DW_CFA_offset_extended_sf);
    } else if (instruction == DW_CFA_restore_extended) {
        position = saved == reader->return_register ? reader->first_return_at : 0;
    } else if (instruction == DW_CFA_same_value) {
        position = 0;
    } else if (instruction == DW_CFA_register) {
        read_number(reader, false);
    } else if (instruction != DW_CFA_undefined) {
        skip_block(reader);
    }
    set_position(reader, saved, position);
}

static void run_long_instruction(Reader *reader, uint8_t instruction) {
    switch (instruction) {
    case DW_CFA_nop:
    case DW_CFA_AARCH64_negate_ra_state:
        break;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        reader->to_go -= (int64_t)read_bytes(reader, 1u << (instruction - DW_CFA_advance_loc1)) * reader->code_factor;
        break;
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
    case DW_CFA_restore_extended:
    case DW_CFA_undefined:
    case DW_CFA_same_value:
    case DW_CFA_register:
    case DW_CFA_expression:
    case DW_CFA_val_expression:
        run_on_register(reader, instruction, read_number(reader, false));
        break;
    case DW_CFA_remember_state:
        reader->failed |= reader->depth == MOST_REMEMBERED;
        reader->remembered[reader->depth++ % MOST_REMEMBERED] = *reader->rule;
        break;
    case DW_CFA_restore_state:
        reader->failed |= reader->depth == 0;
        *reader->rule = reader->remembered[--reader->depth % MOST_REMEMBERED];
        break;
    case DW_CFA_def_cfa:
    case DW_CFA_def_cfa_sf:
        set_base(reader, read_number(reader, false));
        reader->rule->size = instruction == DW_CFA_def_cfa ? read_number(reader, false) : read_offset(reader, true);
        break;
    case DW_CFA_def_cfa_register:
        set_base(reader, read_number(reader, false));
        break;
    case DW_CFA_def_cfa_offset:
        reader->rule->size = read_number(reader, false);
        break;
    case DW_CFA_def_cfa_offset_sf:
        reader->rule->size = read_offset(reader, true);
        break;
    case DW_CFA_def_cfa_expression:
        reader->rule->base = FROM_NOWHERE;
        skip_block(reader);
        break;
    case DW_CFA_GNU_args_size:
        read_number(reader, false);
        break;
    default:
        reader->failed = true;
    }
}

static void run_instructions(Reader *reader) {
    while (reader->rest.start < reader->rest.end && reader->to_go >= 0 && !reader->failed) {
        uint8_t instruction = (uint8_t)read_bytes(reader, 1), operand = instruction & 0x3F;
        if (instruction >= DW_CFA_restore) {
            run_on_register(reader, DW_CFA_restore_extended, operand);
        } else if (instruction >= DW_CFA_offset) {
            run_on_register(reader, DW_CFA_offset_extended, operand);
        } else if (instruction >= DW_CFA_advance_loc) {
            reader->to_go -= operand * reader->code_factor;
        } else {
            run_long_instruction(reader, instruction);
        }
    }
}

// .eh_frame_hdr, in the one form that linkers write. Its numbers count from its own start.
typedef struct {
    uint8_t version, pointer_encoding, count_encoding, table_encoding;
    int32_t first_entry;
    uint32_t count;
    struct IndexRow {
        int32_t function, entry;
    } rows[];
} Index;

// The row of the last function that starts at or below an address, or NULL.
static const struct IndexRow *find_row(const Library *library, uintptr_t address) {
    const Index *index = (const Index *)library->unwind_index;
    size_t room = library->unwind_tables.end - library->unwind_index;
    if (!range_holds(library->unwind_tables, library->unwind_index) || room < sizeof *index || index->version != 1 ||
        (index->pointer_encoding & 0x07) != DW_EH_PE_udata4 || index->count_encoding != DW_EH_PE_udata4 ||
        index->table_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4) ||
        index->count > (room - sizeof *index) / sizeof *index->rows) {
        return NULL;
    }
    size_t low = 0, high = index->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (library->unwind_index + (uintptr_t)index->rows[middle].function <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low == 0 ? NULL : &index->rows[low - 1];
}

OWN_FRAME void cfi_find_rule(const Library *library, uintptr_t address, FrameRule *rule) {
    *rule = (FrameRule){0};
    const struct IndexRow *row = find_row(library, address);
    if (row == NULL) {
        return;
    }
    Reader reader = {.rule = rule};
    open_entry(&reader, library->unwind_tables, library->unwind_index + (uintptr_t)row->entry);
    uintptr_t common = reader.rest.start;
    common -= read_bytes(&reader, 4);
    Range own = reader.rest;

    open_entry(&reader, library->unwind_tables, common);
    read_common_head(&reader);
    run_instructions(&reader);
    reader.first_return_at = rule->return_at;

    reader.rest = own;
    reader.to_go = (int64_t)(address - (library->unwind_index + (uintptr_t)row->function));
    read_bytes(&reader, reader.address_bytes);
    bool covers_address = read_bytes(&reader, reader.address_bytes) > (uint64_t)reader.to_go;
    if (reader.has_extra_data) {
        skip_block(&reader);
    }
    run_instructions(&reader);
    if (reader.failed || !covers_address || rule->return_at == NO_POSITION || rule->fp_at == NO_POSITION) {
        rule->base = FROM_NOWHERE;
    }
}
