"""Invented orders and loans, in other programs' layouts."""

from tests.factories import make_book
from tests.importing.samples import isbn


def stock():
    for number, title in enumerate(["Salt Road", "Tide Tables", "North Light"], start=1):
        editions = [{"isbn": isbn(number), "sku": f"S{number}"}]
        make_book(title, public_id=str(number), editions=editions)


SHOPIFY = f"""\
Name,Email,Financial Status,Total,Created at,Lineitem quantity,Lineitem name,Lineitem price,\
Lineitem sku,Billing Name,Billing Phone,Cancelled at,Id,Lineitem discount,Receipt Number
#11,Mia@post.example,paid,31.00,2025-05-01 09:30:00 -0400,2,Salt Road - Paperback,9.00,S1,\
Mia Quill,555 0101,,9011,1.00,
#11,Mia@post.example,,,2025-05-01 09:30:00 -0400,1,Tide Tables,7.50,S2,,,,,0.00,
#11,Mia@post.example,,,2025-05-01 09:30:00 -0400,1,Mug,6.50,MUG,,,,,0.00,
#12,,paid,12.00,2025-05-02 09:30:00 -0400,1,North Light,12.00,{isbn(3)},,,,9012,0.00,
#13,noor@post.example,refunded,19.50,2025-05-03 09:30:00 -0400,1,North Light,12.00,S3,\
Noor Quill,,,9013,0.00,
#13,noor@post.example,,,2025-05-03 09:30:00 -0400,1,Tide Tables,7.50,S2,,,,,0.00,
#14,mia@post.example,partially_refunded,12.00,2025-05-04 09:30:00 -0400,1,North Light,12.00,S3,\
Mia Quill,,,9014,0.00,
#15,noor@post.example,paid,9.00,2025-05-05 09:30:00 -0400,1,Salt Road,9.00,S1,Noor Quill,,\
2025-05-05 10:00:00 -0400,9015,0.00,
#16,noor@post.example,paid,7.50,2025-05-06 09:30:00 -0400,1,Tide Tables - Signed,7.50,,\
Noor Quill,555 0102,,9016,0.00,
"""
WOOCOMMERCE = """\
Order Number,Order Status,Order Date,Last Name (Billing),Email (Billing),SKU,Item #,Item Name,\
Quantity,Quantity (- Refund),Item Cost
31,Completed,2025-05-01 09:30,Quill,mia@post.example,S1,1,Salt Road,3,2,8.5
,,,,,S2,2,Tide Tables,1,1,7.5
,,,,,MUG,3,Mug,1,1,6.5
32,Shipped,2025-05-02 09:30,Quill,noor@post.example,S3,1,North Light,1,1,12
32,Shipped,2025-05-02 09:30,Quill,noor@post.example,S2,2,Tide Tables,1,0,7.5
33,On hold,2025-05-03 09:30,Quill,noor@post.example,S1,1,Salt Road,1,1,9
34,wc-refunded,2025-05-04 09:30,Quill,noor@post.example,S1,1,Salt Road,1,1,9
"""
SQUARE = f"""\
Date,Time,Time Zone,Item,Qty,Price Point Name,SKU,Gross Sales,Net Sales,Transaction ID,\
Event Type,Customer ID,Customer Name,GTIN
2025-05-03,09:30:00,London,Tide Tables,-1.0,Regular,S2,-$7.50,-$7.50,t3,Refund,C7,Mia Quill,
2025-05-02,09:30:00,London,Flat White,1.0,Regular,,$3.00,$3.00,t2,Payment,,,
2025-05-02,09:30:00,London,Loose Tea,0.25,Regular,TEA,$2.00,$2.00,t2,Payment,,,5012345678900
2025-05-01,09:30:00,Pacific Time (US & Canada),Salt Road,2.0,Paperback,,$18.00,$17.00,t1,\
Payment,C7,Mia Quill,{isbn(1)}
2025-05-01,09:30:00,Pacific Time (US & Canada),Tide Tables,1.0,Regular,S2,$7.50,$7.50,t1,\
Payment,C7,Mia Quill,
"""
KOHA = f"""\
datetime;branch;type;value;borrowernumber;surname;itemnumber;barcode;biblionumber;isbn;title
2025-05-01 09:30:00;CPL;issue;0.0000;41;Quill;900;39999001;1;;Salt Road
2025-05-08 09:30:00;CPL;renew;0.0000;41;Quill;900;39999001;1;;Salt Road
2025-05-09 09:30:00;CPL;return;0.0000;41;Quill;900;39999001;1;;Salt Road
2025-05-09 09:35:00;CPL;payment;2.0000;41;Quill;;;;;
2025-05-10 09:30:00;CPL;issue;0.0000;;;901;39999002;77;{isbn(2)} (pbk.) | {isbn(9)};Tide Tables
2025-05-11 09:30:00;CPL;issue;0.0000;41;Quill;902;39999003;78;;A Film
"""
