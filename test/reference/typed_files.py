"""`write` makes files of awkward types here. `read FILE...` prints what pyarrow and openpyxl see.

`ranges FILE...` prints a workbook's tables, filter and names.
"""

import json
import sys
import uuid
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table


def write_arrow():
    grades = pa.DictionaryArray.from_arrays(pa.array([1, 0], pa.int8()), ["low", "high", "top"], ordered=True)
    table = pa.table(
        {
            "text": ["one", "two"],
            "id": pa.array(
                [Decimal(9876543210987654321), Decimal(9876543210987654322)], pa.decimal128(38, 0)
            ),
            "price": pa.array([Decimal("-0.05"), None], pa.decimal256(50, 2)),
            "count": pa.array([2**64 - 1, 7], pa.uint64()),
            "ratio": [float("nan"), float("-inf")],
            "sent": pa.array([1_700_000_000_123_456_789, -1], pa.timestamp("ns", "Asia/Tokyo")),
            "seen": pa.array([datetime(1969, 5, 6, 7, 8, 9), None], pa.timestamp("ms")),
            "day": pa.array([date(2024, 2, 29), None], pa.date64()),
            "clock": pa.array([time(13, 14, 15), None], pa.time64("us")),
            "wait": [timedelta(hours=30), None],
            "blob": [b"\xff\x00", b""],
            "key": pa.array([uuid.UUID(int=255).bytes, None], pa.uuid()),
            "grade": grades,
            "note": ["\ufeffa\r\n<&\ufffd", "=1+1"],
            "parts": pa.array([[{"n": 2**63 - 1}], []], pa.large_list(pa.struct({"n": pa.int64()}))),
            "tags": pa.array([[("2", 1.5), ("1", None)], None], pa.map_(pa.string(), pa.float64())),
        },
        metadata={"owner": "support"},
    )
    pq.write_table(table, "typed.parquet", row_group_size=1, compression="zstd", write_page_index=True)
    with pa.ipc.new_file(
        "typed.feather", table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")
    ) as file:
        file.write_table(table, max_chunksize=1)
    for folder in ("parquets", "arrows"):
        Path(folder).mkdir()
    for row in range(2):
        pq.write_table(table.slice(row, 1), f"parquets/{row}.parquet")
        with pa.ipc.new_stream(f"arrows/{row}.arrow", table.schema) as stream:
            stream.write_table(table.slice(row, 1))
    team = pa.DictionaryArray.from_arrays(
        pa.array([1, 0], pa.uint32()), pa.array(["a", "b"], pa.string_view())
    )
    union = pa.UnionArray.from_sparse(pa.array([0, 1], pa.int8()), [pa.array([5, 6]), pa.array(["x", "y"])])
    for name, column in (("polars", team), ("union", union)):
        odd = pa.table({"text": ["one", "two"], "odd": column})
        with pa.ipc.new_file(f"{name}.arrow", odd.schema) as file:
            file.write_table(odd)
    spark = pa.table({"text": ["one"], "until": [datetime(9999, 12, 31)]})
    pq.write_table(spark, "spark.parquet", use_deprecated_int96_timestamps=True, store_schema=False)


def write_workbooks():
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active["A1"] = "=Tickets!B3"
    sheet = book.create_sheet("Tickets")
    sheet.append([None, "Tickets of May"])
    sheet.append([None, "zip", "text", "share", "sent", "clock", "wait", "error", "sum", "done"])
    sent = datetime(2024, 2, 29, 13, 14, 15)
    sheet.append([None, 42, "one", 0.256, sent, time(9, 5), timedelta(hours=30), "#N/A", "=1+1", True])
    sheet.append([])
    sheet.append([None, "007", "two", 2, date(1999, 1, 1), None, None, None, None, False])
    sheet["B3"].number_format = "00000"
    sheet["D3"].number_format = "0.0%"
    for empty in ("K3", "Z3"):
        sheet[empty].font = Font(bold=True)
    book.save("typed.xlsx")
    book.epoch = CALENDAR_MAC_1904
    book.save("mac.xlsx")


def write_lakes():
    rows = pa.table({"text": ["one", "two"], "team": ["a/b c%", None], "year": [2024, 2025]})
    pq.write_to_dataset(rows, "partitioned", partition_cols=["team", "year"])
    fields = [{"name": "text", "type": "string", "nullable": True, "metadata": {}}]
    note = {"org.apache.spark.sql.parquet.row.metadata": json.dumps({"type": "struct", "fields": fields})}
    pq.write_table(rows.select(["text"]).replace_schema_metadata(note), "noted.parquet")
    action = pa.struct({"path": pa.string(), "partitionValues": pa.map_(pa.string(), pa.string())})
    adds = pa.array([{"path": f"{name}.parquet", "partitionValues": []} for name in "ab"], action)
    pq.write_table(pa.table({"add": adds}), "checkpoint.parquet")


def write_ranges():
    for name in ("table", "filter", "beside"):
        book = openpyxl.Workbook()
        sheet = book.active
        sheet.title = "Ann's rows"
        for row in (["id", "text"], [1, "one"], [2, "two"]):
            sheet.append(row)
        if name == "filter":
            sheet.auto_filter.ref = "A1:B3"
            for key, cells in (("Rows", "$A$1:$B$3"), ("Ids", "$A$1:$A$3")):
                book.defined_names[key] = DefinedName(key, attr_text=f"'Ann''s rows'!{cells}")
        else:
            sheet.append(["Sum", "2 texts"])
            sheet.add_table(Table(displayName="Rows", ref="A1:B4", totalsRowCount=1))
        if name == "beside":
            sheet["D2"] = "A note"
        book.save(f"{name}.xlsx")


def write_formats():
    book = openpyxl.Workbook()
    book.active.append(["text"])
    day = date(2024, 3, 1)
    for value, pattern in (
        (0.25, "0%"),
        (1 / 3, "# ?/?"),
        (2.5, '"$"0.00'),
        (-1234.5, "#,##0.00_);(#,##0.00)"),
        (12345, "0.0E+00"),
        (0.1 + 0.2, "General"),
        (7, ";;;"),
        (day, "d mmm yyyy"),
        (day, "mm-dd-yy"),
    ):
        book.active.append([value])
        book.active.cell(book.active.max_row, 1).number_format = pattern
    book.save("formats.xlsx")


def ranges(file):
    book = openpyxl.load_workbook(file)
    tables = [[table.ref, table.autoFilter.ref, *table.column_names] for table in book.active.tables.values()]
    names = {key: name.attr_text.split("!")[1] for key, name in book.defined_names.items()}
    return {"tables": tables, "filter": book.active.auto_filter.ref, "names": names}


def read(file):
    if file.endswith(".xlsx"):
        # This mode trusts the size that a sheet states, as pandas once did.
        book = openpyxl.load_workbook(file, read_only=True)
        return {
            sheet.title: [[describe(cell) for cell in row] for row in sheet.iter_rows()] for sheet in book
        }
    table = pq.read_table(file) if file.endswith(".parquet") else pa.ipc.open_file(file).read_all()
    table.validate(full=True)
    columns = {
        name: [str(column.type), *values_of(column)]
        for name, column in zip(table.column_names, table.columns, strict=True)
    }
    return {"columns": columns, "metadata": str(table.schema.metadata)}


def values_of(column):
    if pa.types.is_timestamp(column.type) and column.type.unit == "ns":
        column = column.cast(pa.int64())
    order = [str(column.chunk(0).dictionary.to_pylist())] if getattr(column.type, "ordered", False) else []
    return [*order, *map(str, column.to_pylist())]


def describe(cell):
    return (
        None
        if cell.value is None
        else f"{cell.data_type} {cell.value} {cell.number_format}".removesuffix(" General")
    )


if sys.argv[1] == "write":
    write_arrow()
    write_workbooks()
    write_lakes()
    write_ranges()
    write_formats()
else:
    print(json.dumps({file: {"read": read, "ranges": ranges}[sys.argv[1]](file) for file in sys.argv[2:]}))
