"""Accept sure suggestions in bulk."""

from fastapi import APIRouter

router = APIRouter(prefix="/projects/{slug}")
